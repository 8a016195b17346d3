"""The probes server's tools."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.config.probes import BUILT_IN, Parameter, Probe, SqlSource
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError, NotFoundError, RootcallError
from rootcall.schema.probe import ProbeEntry, ProbeList, ProbeRows
from rootcall.schema.window import Window
from rootcall.servers.kit.backends import connect_all
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.parameters import Value, typed, values_of
from rootcall.servers.kit.roles import admits
from rootcall.servers.kit.sources import Sources, close_all, status_of
from rootcall.servers.kit.toolset import Check, End, Start, Toolset
from rootcall.servers.probes.table import plain_rows


class Probes:
    def __init__(self, config: Config) -> None:
        self._sources = Sources("probes", config.probes.sources)
        self._backends = connect_all("probes", config.probes.sources, config)

    def list_probes(self, call: Call) -> Answer[ProbeList]:
        """List the read-only SQL and HTTP checks that operators declared, such as slow queries or stuck orders."""
        entries = [
            ProbeEntry(
                name=name,
                description=probe.description,
                tags=probe.tags,
                service=probe.service,
                takes=[text for text in BUILT_IN if text in probe.used],
                parameters=probe.parameters,
            )
            for name, (_, probe) in self._open_to(call).items()
        ]
        if not entries:
            return Answer("No probe is open to you.", ProbeList(), "probes", "empty", warnings=["Ask the operator."])
        return Answer(f"{len(entries)} probe(s).", ProbeList(probes=entries), "probes")

    async def run_probe(
        self,
        call: Call,
        name: str,
        parameters: Annotated[str | None, Field(description='A JSON object, as text: {"minutes": 10}')] = None,
        start: Start = None,
        end: End = None,
        service: str | None = None,
    ) -> Answer[ProbeRows]:
        """Run a probe from list_probes, and get its typed rows. It uses start, end and service if it `takes` them."""
        if (found := self._open_to(call).get(name)) is None:
            raise NotFoundError(f"No probe is called {name}.", "list_probes names them.")
        source, probe = found
        values = values_of(probe.parameters, parameters, call)
        window = call.window(start, end) if probe.used & {"start", "end"} else None
        values |= _times(probe, window) if window else {}
        if "service" in probe.used:
            if service is None:
                raise InputError(f"{name} needs a service.", "Give the argument service.")
            values["service"] = typed("service", service.strip(), Parameter(), call)
        table = await self._backends[source].run(probe, values)
        data = plain_rows(name, table, probe.max_rows)
        cut = len(table.rows) > probe.max_rows
        warnings = [f"Only the first {probe.max_rows} rows were read. Narrow it, or count in the query."] * cut
        warnings += ["It ran and found no rows; a wider window or other values may."] * (not data.rows)
        if not window and (start or end):
            warnings.append("This probe takes no start or end: it shows the state now.")
        return Answer(
            summary=f"{name}: {'more than ' * cut}{len(data.rows)} row(s).",
            data=data,
            source=source,
            status=status_of(data.rows, cut),
            window=window,
            query=f"{name}({', '.join(f'{key}={value}' for key, value in values.items())})",
            warnings=warnings,
        )

    def _open_to(self, call: Call) -> dict[str, tuple[str, Probe]]:
        """A probe about no service is hidden from a caller who may see only some, unless the caller names one."""
        return {
            name: (source, probe)
            for source, settings in self._sources.select(None).items()
            for name, probe in settings.probes.items()
            if admits(probe.access, call)
            and (call.scope.services.permits(probe.service) or (not probe.service and "service" in probe.used))
            and call.scope.namespaces.permits(probe.namespace)
        }

    async def doctor(self, call: Call) -> Sequence[Check]:
        checks = []
        for source, settings in self._sources.by_name.items():
            try:
                if isinstance(settings, SqlSource) and await self._backends[source].is_superuser():
                    hint = "Use a role that may only SELECT from the tables that the probes read."
                    checks.append(Check(source, "credential", "warning", "The user is a superuser.", hint))
            except RootcallError as error:
                checks.append(Check(source, "url", "failed", error.message, error.hint))
                continue
            checks += [await self._try(call, source, name, probe) for name, probe in settings.probes.items()]
        return checks

    async def _try(self, call: Call, source: str, name: str, probe: Probe) -> Check:
        if "service" in probe.used or any(parameter.default is None for parameter in probe.parameters.values()):
            return Check(source, name, "warning", "Not run: it needs a caller's values.", "Try it with run_probe.")
        try:
            values = values_of(probe.parameters, None, call) | _times(probe, call.window(None, None))
            table = await self._backends[source].run(probe, values)
            return Check(source, name, "ok", f"{len(plain_rows(name, table, probe.max_rows).rows)} row(s).")
        except RootcallError as error:
            return Check(source, name, "failed", error.message, error.hint)

    async def close(self) -> None:
        await close_all(backend for backend in self._backends.values() if isinstance(backend, HttpBackend))


def _times(probe: Probe, window: Window) -> dict[str, Value]:
    return {key: value for key, value in (("start", window.start), ("end", window.end)) if key in probe.used}


def build(config: Config) -> Toolset:
    probes = Probes(config)
    return Toolset(
        name="probes",
        instructions="Probes: business facts from databases and APIs. list_probes, then run_probe.",
        tools=[Tool(probes.list_probes), Tool(probes.run_probe)],
        doctor=probes.doctor,
        close=probes.close,
    )
