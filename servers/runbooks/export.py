"""The runbooks that go into a recording, as redacted Markdown."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from rootcall.servers.kit.toolset import RedactJson
from rootcall.servers.runbooks.document import Document

# A recording is passed around, and is no backup of a knowledge base.
MAX_RECORDED = 500


def export(documents: Sequence[Document], folder: Path, redact: RedactJson) -> list[str]:
    """Returns what was left out. Nobody checks roles on a recording's files, so restricted documents stay behind."""
    shared = [one for one in documents if one.kind == "runbook" and not (one.base.access or one.meta.access)]
    several_bases = len({document.base.name for document in shared}) > 1
    for document in shared[:MAX_RECORDED]:
        meta = document.meta.model_dump(mode="json", exclude_defaults=True) | {"title": document.title}
        head = yaml.safe_dump(redact(meta), allow_unicode=True, sort_keys=False)
        body = "\n\n".join(f"## {one.heading}\n\n{one.text}" if one.heading else one.text for one in document.sections)
        name = document.id if several_bases else document.path
        file = folder / (name if name.endswith(".md") else f"{name}.md")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"---\n{head}---\n# {redact(document.title)}\n\n{redact(body)}\n", "utf-8")
    if len(documents) > len(shared[:MAX_RECORDED]):
        return [f"Of the knowledge bases, only runbooks open to everyone were recorded, at most {MAX_RECORDED}."]
    return []
