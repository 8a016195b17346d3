"""`rootcall record` for Kubernetes."""

import asyncio
import gzip
from collections.abc import Sequence
from pathlib import Path

import orjson

from rootcall.packs.library import Library
from rootcall.policy.call import Call
from rootcall.schema.window import Window
from rootcall.servers.kit.toolset import RedactJson
from rootcall.servers.kubernetes.backends.base import Backend
from rootcall.servers.kubernetes.backends.recording import FOLDER, log_path
from rootcall.servers.kubernetes.fetch import visible
from rootcall.servers.kubernetes.masking import masked
from rootcall.servers.kubernetes.scan import LOG_TAIL, observe


async def record(
    backends: Sequence[Backend], packs: Library, call: Call, window: Window, folder: Path, redact: RedactJson
) -> list[str]:
    if not backends:
        return []
    backend, *others = backends
    objects, context, blind_spots = await observe(call, backend, window, None, None, packs)

    def write(name: str, content: bytes) -> None:
        path = folder / f"{name}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content, mtime=0))

    def write_all() -> None:
        items = [redact(masked(item.raw)) for item in objects if visible(call.scope, item)]
        write(f"{FOLDER}/objects.json", orjson.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        for ref, log in context.logs.items():
            if (folder / log_path(ref)).resolve().is_relative_to((folder / FOLDER).resolve()):
                write(log_path(ref), str(redact(log.decode(errors="replace"))).encode())

    await asyncio.to_thread(write_all)
    return [
        f"Kubernetes objects are as of the time of recording, without Secrets, and with the last {LOG_TAIL} lines "
        f"of {len(context.logs)} container logs.",
        *blind_spots,
        *(f"The Kubernetes source {backend.name} is left out: a recording holds one cluster." for backend in others),
    ]
