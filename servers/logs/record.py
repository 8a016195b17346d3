"""`rootcall record` for logs."""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path

from rootcall.policy.call import Call
from rootcall.schema.window import Window
from rootcall.servers.kit.recording import save_json_lines
from rootcall.servers.kit.sources import Sources
from rootcall.servers.kit.toolset import RedactJson
from rootcall.servers.logs.backends.base import LogBackend, Query
from rootcall.servers.logs.parsing.reader import document_of
from rootcall.servers.logs.sampling import Sample, take_sample
from rootcall.servers.logs.scan import with_baseline


async def record(
    sources: Sources[LogBackend], call: Call, window: Window, folder: Path, redact: RedactJson
) -> Sequence[str]:
    async def take(backend: LogBackend) -> Sample:
        return await take_sample(backend, Query(await with_baseline(backend, window), call.scope))

    gathered = await sources.gather(None, take)
    notes = list(gathered.failures)
    for name, sample in gathered.results.items():
        lines = sorted(sample.counted, key=lambda line: line.time)
        notes += [f"Logs of {name}: {gap}" for gap in sample.gaps]
        if sample.rate < 1:
            errors = "a sample of the frequent errors" if sample.weights else "every error"
            notes.append(f"Logs of {name}: one request in {1 / sample.rate:.0f} is kept, with {errors}.")
        if lines:
            path = folder / "logs" / (re.sub(r"[^\w-]", "_", name) + ".jsonl.gz")
            await asyncio.to_thread(save_json_lines, path, (redact(dict(document_of(line))) for line in lines))
    return notes
