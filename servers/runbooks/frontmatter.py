"""What a document says about itself. Front matter that cannot be read hides the document, since it may restrict it."""

import difflib
import re
import tomllib
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field, ValidationError

from rootcall.schema.base import Model
from rootcall.schema.dates import NO_YEAR, read_date
from rootcall.schema.errors import FileError
from rootcall.schema.knowledge import CASE_FORMAT, CaseFacts
from rootcall.schema.playbook import Procedure

# A playbook, the longest front matter there is, takes a few kilobytes.
MAX_FRONT_MATTER_CHARS = 64_000
# Nesting cannot exceed this count, and far deeper nesting would overflow the parser's stack.
MAX_COLLECTIONS = 2_000
_COLLECTION = re.compile(r"[\[{]|[-?:]\s")
# Room for a title or a comment that was put above the front matter by mistake.
_TOP_CHARS = 400
_OPENING = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
_SCOPED = {"service", "services", "namespace", "namespaces"}
# Other ways to say who may read a document. Ignoring one, like any unknown key, would serve it to everyone.
_LIKE_ACCESS = re.compile(
    r"access(_(level|control|roles?|groups?))?|acl|(allowed_)?roles?|permissions?|visibility|classification|sensitivity"
    r"|confidential(ity)?|private|restricted|(访问)?权限|密级"
)
_OPEN = ("", "public", "all", "everyone", "false", "no", "公开")
_ACCESS_LINE = re.compile(r"^[ \t]*access[ \t]*[:=：]", re.IGNORECASE | re.MULTILINE)


def _names(value: object) -> object:
    return [name.strip() for name in re.split("[,;，、]", value) if name.strip()] if isinstance(value, str) else value


def _day(value: object) -> object:
    if not isinstance(value, str):
        return value.date() if isinstance(value, datetime) else value
    written = read_date(" ".join(value.split()))
    readings = {*written.days.values()} if written else set()
    if len(readings) != 1 or min(readings).year == NO_YEAR:
        raise ValueError("not a date, or one that can be read two ways. Write it like 2026-03-01")
    return readings.pop()


Names = Annotated[list[str], BeforeValidator(_names), Field(default_factory=list, max_length=200)]
Day = Annotated[date | None, BeforeValidator(_day)]


class FrontMatter(Model):
    """Keys that other tools use, such as a site generator's, are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    title: str | None = None
    kind: str | None = Field(None, validation_alias=AliasChoices("kind", "type", "doc_type"))
    services: Names = Field(validation_alias=AliasChoices("services", "service"))
    namespaces: Names = Field(validation_alias=AliasChoices("namespaces", "namespace"))
    owners: Names = Field(validation_alias=AliasChoices("owners", "owner"))
    access: Names
    alerts: Names = Field(validation_alias=AliasChoices("alerts", "alert"))
    keywords: Names = Field(validation_alias=AliasChoices("keywords", "tags"))
    reviewed: Day = Field(
        None, validation_alias=AliasChoices("reviewed", "reviewed_at", "last_reviewed", "review_date")
    )
    review_by: Day = None
    status: str = ""
    conflicts_with: Names
    playbook: Procedure | None = None
    case: CaseFacts | None = None


def may_restrict(text: str) -> bool:
    """Whether the text has a key that looks like a limit on who may read it."""
    words = re.findall(r"^\W*(\w+)\W*[:=：]", text[:MAX_FRONT_MATTER_CHARS].lower(), re.MULTILINE)
    keys = re.findall(r"(?<![\w-])([\w-]+)[\"' ]*[:=：]", text[:MAX_FRONT_MATTER_CHARS])
    misspelt = difflib.get_close_matches("access", words, cutoff=0.8)
    return bool(misspelt or _SCOPED & set(words) or any(_LIKE_ACCESS.fullmatch(_key(key)) for key in keys))


def split_front_matter(path: Path, text: str) -> tuple[FrontMatter, str]:
    opening = _OPENING.match(text)
    if opening is None:
        top = text[:_TOP_CHARS].partition("```")[0]
        if misplaced := _ACCESS_LINE.search(top):
            line = top.count("\n", 0, misplaced.end()) + 1
            hint = "Put it between two lines of --- at the very top of the file, or reword it."
            raise FileError(path, "access is set outside the front matter, where it restricts nothing.", hint, line)
        return FrontMatter.model_validate({}), text
    closing = re.compile(rf"^(?:{re.escape(opening[1])}|\.\.\.)[ \t]*$", re.MULTILINE).search(text, opening.end())
    if closing is None:
        if _ACCESS_LINE.search(text):
            raise FileError(path, "the front matter never ends.", f"Close it with a line of {opening[1]}.", 1)
        return FrontMatter.model_validate({}), text
    head = "\n" * opening[0].count("\n") + text[opening.end() : closing.start()]  # keeps the line numbers
    return parse_front_matter(path, head, toml=opening[1] == "+++"), text[closing.end() :]


def parse_front_matter(path: Path, text: str, toml: bool = False) -> FrontMatter:
    values: dict[str, object] = {}
    lines: dict[str, int | None] = {}
    for written, value, line in _entries(path, text, toml):
        key = _key(written)
        if key in lines:
            raise FileError(path, f"the key {key} is repeated.", "Keep one of them.", line)
        if key != "access" and key.startswith("a") and difflib.get_close_matches(key, ["access"], cutoff=0.85):
            raise FileError(path, f"unknown key {key}.", "Did you mean access?", line)
        lines[key] = line
        if value != "":
            values[key] = value
    try:
        meta = FrontMatter.model_validate(values)
    except ValidationError as errors:
        error = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        problem = f"{'.'.join(map(str, error['loc']))}: {error['msg'].removeprefix('Value error, ')}."
        raise FileError(path, problem, "Correct the front matter.", lines.get(str(error["loc"][0]))) from None
    for key, value in values.items():
        if "access" not in values and key not in FrontMatter.model_fields and _restricts(key, value):
            hint = "Add `access:` at the top level, with the roles that may read it, or `access: public`."
            raise FileError(path, f"{key} seems to limit who may read it, which only access does.", hint, lines[key])
    if meta.case and meta.case.format > CASE_FORMAT:
        raise FileError(path, f"case format {meta.case.format} is newer than this Rootcall.", "Upgrade Rootcall.")
    return meta


def _key(written: str) -> str:
    return re.sub(r"[-\s]", "_", written.strip().lower())


def _restricts(key: str, value: object) -> bool:
    """Also one level down, where site generators keep a page's own keys."""
    entries = [(key, value), *(value.items() if isinstance(value, dict) else ())]
    return any(
        _LIKE_ACCESS.fullmatch(_key(name)) and not (isinstance(said, str | bool) and str(said).lower() in _OPEN)
        for name, said in entries
    )


def _entries(path: Path, text: str, toml: bool) -> list[tuple[str, object, int | None]]:
    hint = "Write one `key: value` a line, and quote values that hold a colon or start with a symbol."
    if len(text) > MAX_FRONT_MATTER_CHARS:
        raise FileError(path, f"the front matter is over {MAX_FRONT_MATTER_CHARS:,} characters.", "Shorten it.")
    if len(_COLLECTION.findall(text)) > MAX_COLLECTIONS:
        raise FileError(path, f"the front matter has over {MAX_COLLECTIONS:,} entries.", "Shorten it.")
    try:
        if toml:
            return [(key, value, None) for key, value in tomllib.loads(text).items()]
        loader = yaml.CBaseLoader(text)  # every scalar stays text, so a service called `no` is not false
        root = loader.get_single_node()
        if root is None:
            return []
        if isinstance(root, yaml.MappingNode):
            return [
                (str(key.value), loader.construct_object(value, deep=True), key.start_mark.line + 1)
                for key, value in root.value
            ]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise FileError(path, f"the front matter is not valid YAML ({error.problem}).", hint, line) from None
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        pass
    raise FileError(path, "the front matter is not a list of keys and values.", hint, 1)
