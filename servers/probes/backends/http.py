"""HTTP probes: one GET, whose JSON reply is read as rows."""

from collections.abc import Mapping

from rootcall.schema.config.probes import ApiSource, HttpProbe
from rootcall.schema.config.root import Config
from rootcall.schema.errors import BadReplyError
from rootcall.schema.pointer import follow
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.parameters import Value, filled, filled_path
from rootcall.servers.probes.table import Table


class Api(HttpBackend):
    def __init__(self, name: str, source: ApiSource, config: Config) -> None:
        super().__init__(source)

    async def run(self, probe: HttpProbe, values: Mapping[str, Value]) -> Table:
        query = {key: filled(text, values) for key, text in probe.query.items()}
        reply = await self.request("GET", filled_path(probe.path, values), query or None)
        found = follow(reply.json(), probe.rows)
        if found is None:
            raise BadReplyError(f"The reply has nothing at {probe.rows or 'its top'}.", "Correct the probe's rows.")
        items = found[: probe.max_rows + 1] if isinstance(found, list) else [found]
        if probe.columns:
            return Table(list(probe.columns), [[follow(item, at) for at in probe.columns.values()] for item in items])
        rows = [item if isinstance(item, dict) else {"value": item} for item in items]
        names = list({name: None for row in rows for name, value in row.items() if not isinstance(value, dict | list)})
        return Table(names, [[row.get(name) for name in names] for row in rows])


connect = Api
