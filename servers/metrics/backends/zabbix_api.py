"""Zabbix's JSON-RPC API: signing in, and its errors, which come with HTTP 200."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import SecretStr

from rootcall.policy.http_client import Reply
from rootcall.schema.errors import BackendError, BadReplyError, NotFoundError, RootcallError, UnauthorisedError
from rootcall.schema.settings import Connection
from rootcall.servers.kit.backends import if_malformed
from rootcall.servers.kit.http import HttpBackend

Parsed = TypeVar("Parsed")

_PATH = "/api_jsonrpc.php"
# 7.2 dropped the `auth` property. Before it the property is safer, since Apache strips the header by default.
_HEADER_SINCE = (7, 2)
_REFUSED = re.compile(r"not authori[sz]ed|re-login|password|token expired|no permissions", re.IGNORECASE)
_NOT_THE_API = "Check that the URL is the root of the Zabbix web interface, such as https://host/zabbix."
_CREDENTIALS = "Give the source an API token, or a username and password, of a user with API access."


class ZabbixApi:
    def __init__(self, connection: Connection) -> None:
        self._given = connection
        # The version and the login must be asked for with no credentials at all.
        url = connection.url.removesuffix(_PATH)
        self._bare = connection.but(url=url, username=None, token=None, api_key=None)
        self._anonymous = HttpBackend(self._bare)
        self._signed_in: tuple[HttpBackend, dict[str, str]] | None = None
        self._signing_in = asyncio.Lock()

    @property
    def _token(self) -> SecretStr | None:
        return self._given.token or self._given.api_key

    async def _post(self, http: HttpBackend, method: str, params: object, auth: dict[str, str]) -> Reply:
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params, **auth}
        try:
            return await http.request("POST", _PATH, json=body, cache=method.endswith(".get"))
        except NotFoundError as error:
            raise BadReplyError(error.message, _NOT_THE_API) from None

    def _read(self, reply: Reply, read: Callable[[Any], Parsed]) -> Parsed:
        with if_malformed(f"{self._bare.url} answered in an unknown shape.", _NOT_THE_API):
            document = reply.json()
            if "error" not in document:
                return read(document["result"])
            problem = f"{self._bare.url} answered: {document['error']['message']} {document['error'].get('data', '')}"
        if _REFUSED.search(problem):
            raise UnauthorisedError(problem, _CREDENTIALS)
        raise BackendError(problem, "Zabbix 6.0 or later is needed; see its frontend's log.")

    async def _session(self) -> tuple[HttpBackend, dict[str, str]]:
        async with self._signing_in:
            if self._signed_in is None:
                reply = await self._post(self._anonymous, "apiinfo.version", {}, {})
                version = self._read(reply, lambda text: tuple(map(int, text.split(".")[:2])))
                token = self._token or await self._log_in()
                if version >= _HEADER_SINCE:
                    self._signed_in = HttpBackend(self._bare.but(token=token)), {}
                else:
                    self._signed_in = self._anonymous, {"auth": token.get_secret_value()}
            return self._signed_in

    async def _log_in(self) -> SecretStr:
        if not (self._given.username and self._given.password):
            raise UnauthorisedError(f"No credentials are configured for {self._bare.url}.", _CREDENTIALS)
        login = {"username": self._given.username, "password": self._given.password.get_secret_value()}
        return self._read(await self._post(self._anonymous, "user.login", login, {}), lambda text: SecretStr(str(text)))

    async def call(self, method: str, params: object, read: Callable[[Any], Parsed]) -> Parsed:
        session = await self._session()
        try:
            return self._read(await self._post(session[0], method, params, session[1]), read)
        except UnauthorisedError:
            if self._token:
                raise
        # A login session expires; a token does not come back.
        if self._signed_in is session:
            self._signed_in = None
        http, auth = await self._session()
        return self._read(await self._post(http, method, params, auth), read)

    async def clock(self) -> float | None:
        return (await self._post(self._anonymous, "apiinfo.version", {}, {})).clock

    async def close(self) -> None:
        if self._signed_in:
            (http, auth), self._signed_in = self._signed_in, None
            if not self._token:
                with suppress(RootcallError):  # it then expires by itself
                    await self._post(http, "user.logout", {}, auth)
            await http.close()
        await self._anonymous.close()
