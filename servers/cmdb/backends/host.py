"""The changes that pipelines and webhooks posted to the incident service."""

from pydantic import ValidationError

from rootcall.schema.config.cmdb import HostSource
from rootcall.schema.config.root import Config
from rootcall.schema.errors import BadReplyError
from rootcall.schema.topology import ChangeList
from rootcall.schema.window import Window
from rootcall.servers.cmdb.backends.base import CmdbBackend
from rootcall.servers.cmdb.rows import ChangeLog
from rootcall.servers.kit.http import HttpBackend


class HostBackend(CmdbBackend):
    def __init__(self, name: str, source: HostSource, config: Config) -> None:
        self._http = HttpBackend(source)

    async def changes(self, window: Window) -> ChangeLog:
        bounds = {"start": window.start.isoformat(), "end": window.end.isoformat()}
        reply = await self._http.request("GET", "/changes", bounds, cache=False)
        try:
            posted = ChangeList.model_validate_json(reply.body)
        except ValidationError:
            hint = "Give the address of `rootcall host`, with its prefix."
            raise BadReplyError(f"{self._http.connection.url} did not answer with changes.", hint) from None
        gaps = ["Only the newest of the posted changes were read. Narrow the window."] if posted.truncated else []
        return ChangeLog(posted.changes, gaps)

    async def close(self) -> None:
        await self._http.close()


connect = HostBackend
