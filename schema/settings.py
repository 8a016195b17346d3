"""The value types that config sections are made of."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, SecretStr, ValidationInfo

from rootcall.schema.base import Frozen
from rootcall.schema.errors import InputError
from rootcall.schema.times import parse_duration


class Settings(Frozen):
    """Unknown keys fail, and an error never repeats the value, which may be a secret."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)


def is_built_in(info: ValidationInfo) -> bool:
    """Whether the value ships with Rootcall. Tests compile those patterns, so that no command has to."""
    return bool((info.context or {}).get("built_in"))


def _duration(value: object) -> object:
    try:
        return parse_duration(value) if isinstance(value, str) else value
    except InputError as error:
        raise ValueError(f"not a duration. {error.hint}") from None


def _beside_the_file(path: Path, info: ValidationInfo) -> Path:
    try:
        return Path((info.context or {}).get("folder", ""), path.expanduser())
    except RuntimeError:
        raise ValueError("starts with ~, and there is no such user or home folder. Write the whole path") from None


def _regex(text: str, info: ValidationInfo) -> str:
    try:
        if not is_built_in(info):
            re.compile(text)
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from None
    return text


def _http_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("not a URL. Write it like https://host:port/prefix")
    try:
        parts.port  # noqa: B018  # reading it checks it
    except ValueError:
        raise ValueError("the URL's port is not a number up to 65535") from None
    if parts.username or parts.password:
        raise ValueError("the URL holds credentials. Move them to username and password")
    return url.strip().rstrip("/")


def _header_value(secret: SecretStr) -> SecretStr:
    """A secret made with `echo` ends in a line break."""
    text = secret.get_secret_value().strip()
    if not (text.isascii() and text.isprintable()):
        raise ValueError("holds a line break or a character outside ASCII, which a header cannot carry")
    return SecretStr(text)


Duration = Annotated[timedelta, BeforeValidator(_duration), Field(gt=timedelta(0))]
ConfigPath = Annotated[Path, AfterValidator(_beside_the_file)]  # relative to the file that names it
Regex = Annotated[str, AfterValidator(_regex)]
Url = Annotated[str, AfterValidator(_http_url)]
HeaderValue = Annotated[SecretStr, AfterValidator(_header_value)]


class Source(Settings):
    """Where a source's entities live, for data that does not say so itself."""

    environment: str | None = None  # such as prod
    cluster: str | None = None  # with `environment`, tells services of one name apart


class Connection(Settings):
    """How to reach an HTTP system, and how hard it may be pressed."""

    url: Url  # with any path prefix, and without credentials; redirects are not followed
    username: str | None = None  # with `password`, for basic authentication
    password: SecretStr | None = None
    token: HeaderValue | None = None  # sent as `Authorization: Bearer`
    api_key: HeaderValue | None = None  # sent as `Authorization: ApiKey`
    headers: dict[str, HeaderValue] = Field(default_factory=dict)  # further headers, such as a tenant's
    ca_file: ConfigPath | None = None  # the certificate authority to trust
    cert_file: ConfigPath | None = None  # with `key_file`, a client certificate
    key_file: ConfigPath | None = None
    timeout: Duration = timedelta(seconds=15)  # for one request
    max_concurrency: int = Field(4, ge=1)  # requests in flight from one process
    max_reply_bytes: int = Field(64 * 2**20, ge=1024)  # a larger reply is refused


class HttpSource(Source, Connection):
    """A live back end."""
