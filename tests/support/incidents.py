"""Simulated incidents, and investigating them in this process."""

import json
from unittest.mock import patch

from rootcall.cli.investigation import build_request, run_investigation
from rootcall.cli.simulation.recorder import record
from rootcall.cli.simulation.scenario import Scenario, demo_scenario
from rootcall.host.mcp_client import McpClient
from rootcall.schema.config.root import Config

BRIEF = {"baseline_minutes": 4, "minutes": 5}  # enough for a plain fault that begins in minute two
_SURVEYS = {}


def simulated(folder, faults=None, changes=(), **scenario):
    """A recording of the demo's shop, half as long, with these faults and changes in place of the demo's own."""
    shorter = demo_scenario().model_dump() | {"baseline_minutes": 10, "minutes": 7}
    if faults is not None:
        shorter |= {"question": "What is wrong?", "faults": faults, "changes": changes}
    return record(Scenario.model_validate(shorter | scenario), folder)


async def investigated(folder, question=None, start=None, end=None, **settings):
    """The Outcome. The keywords are rootcall.yaml's top-level keys."""
    config = Config.model_validate({"recording": folder, **settings})
    return await run_investigation(config, build_request(config, question, start, end))


def scanned_once(folder):
    """Within it, a scan or a graph of this recording that any test has had is not computed again."""
    call = McpClient.call

    async def remembering(client, server, tool, arguments, user, seconds, language):
        if tool not in ("scan_metrics", "scan_logs", "scan_traces", "get_service_graph"):
            return await call(client, server, tool, arguments, user, seconds, language)
        key = (folder, tool, json.dumps(arguments, sort_keys=True), user, language)
        if key not in _SURVEYS:
            _SURVEYS[key] = await call(client, server, tool, arguments, user, seconds, language)
        return _SURVEYS[key]

    return patch.object(McpClient, "call", remembering)


async def investigated_again(folder, question=None, like=None, **settings):
    """For settings that change no scan. `like` is a recording with the same telemetry."""
    with scanned_once(like or folder):
        return await investigated(folder, question, **settings)
