"""`rootcall record` for traces: what a scan of the window would read, as OTLP/JSON."""

import asyncio
from pathlib import Path

from rootcall.policy.call import Call
from rootcall.schema.window import Window
from rootcall.servers.kit.recording import save_json_lines
from rootcall.servers.kit.sources import Sources
from rootcall.servers.kit.toolset import RedactJson
from rootcall.servers.traces.backends.base import TraceBackend
from rootcall.servers.traces.backends.recording import FAILING_PREFIX
from rootcall.servers.traces.formats.otlp import export_request
from rootcall.servers.traces.visibility import visible


async def record(
    sources: Sources[TraceBackend], call: Call, window: Window, folder: Path, redact: RedactJson
) -> list[str]:
    gathered = await sources.gather(None, lambda backend: backend.sample(window, call.scope, None, baseline=True))
    left_out = list(gathered.failures)
    # Files are numbered, since a source's name need not be a file name.
    for number, (name, sample) in enumerate(gathered.results.items(), 1):
        for prefix, traces in (("traces-", sample.traces), (FAILING_PREFIX, sample.failing)):
            if shown := visible(traces, call.scope):
                path = folder / "traces" / f"{prefix}{number}.jsonl.gz"
                await asyncio.to_thread(save_json_lines, path, (export_request(trace, redact) for trace in shown))
        left_out += sample.gaps
        if sample.rate < 1 or sample.failing:
            left_out.append(f"Traces of {name} are a sample of {len(sample.traces)}; raise max_traces for more.")
    return left_out
