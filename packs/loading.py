"""Reading packs. A pack is the merge of the YAML files in its folder; a user's goes over a built-in one of its name."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from rootcall.files.bundled import trusted_yaml
from rootcall.files.structured import line_of, read_document, read_model
from rootcall.packs.expressions import problem_in
from rootcall.packs.library import GENERAL, Library
from rootcall.schema.config.root import Config
from rootcall.schema.errors import FileError
from rootcall.schema.pack import Pack

BUILT_IN = Path(__file__).parent

Document = dict[str, Any]


def load_packs(config: Config) -> Library:
    """Raises FileError, with the file, the key and the fix, for a user's pack that is invalid."""
    return _library(config.packs)


@cache
def _library(folders: tuple[Path, ...]) -> Library:
    if not folders:
        validate = partial(Pack.model_validate, context={"built_in": True})
        return Library({name: validate(document) for name, document in _built_in().items()}, {})
    documents, packs, sources = dict(_built_in()), dict(_library(()).packs), {}
    for folder in folders:
        name = re.sub(r"\W+", "_", folder.resolve().name.lower())
        documents[name], packs[name] = read_pack(folder, documents.get(name, {}), packs[GENERAL])
        sources[name] = str(folder)
    # The user's own come first, so that their errors and names win.
    return Library(dict(sorted(packs.items(), key=lambda item: item[0] not in sources)), sources)


@cache
def _built_in() -> dict[str, Document]:
    """Tests give these the checks that users' packs get; here they are read fast."""
    documents: dict[str, Document] = {}
    for path in sorted(BUILT_IN.glob("*/*.yaml"), key=lambda path: (path.parent.name != GENERAL, path)):
        document = trusted_yaml(path.read_bytes())
        documents[path.parent.name] = _merged(documents.get(path.parent.name, {}), document)
    return documents


def read_pack(folder: Path, base: Document, general: Pack) -> tuple[Document, Pack]:
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".yaml", ".yml"))
    if not paths:
        problem = "holds no YAML file." if folder.is_dir() else "is not a folder."
        raise FileError(folder, problem, "Under `packs`, list each pack's own folder, which holds its pack.yaml.")
    document, pack = base, Pack()
    for path in paths:
        document = _merged(document, read_document(path) or {})
        pack = read_model(path, Pack, lambda _, merged=document: merged)  # type: ignore[misc]
    for location, problem, hint in _problems(pack, general):
        path = next((path for path in reversed(paths) if _holds(read_document(path), location[:2])), paths[-1])
        raise FileError(path, f"{'.'.join(location)}: {problem}", hint, line_of(path, location))
    return document, pack


def _merged(base: Any, over: Any) -> Any:
    """Mappings merge key by key, and a null removes its key. Anything else is replaced."""
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    merged = base | {key: _merged(base.get(key), value) for key, value in over.items()}
    return {key: value for key, value in merged.items() if value is not None or key not in base}


def _holds(document: object, location: Sequence[str]) -> bool:
    for key in location:
        if not (isinstance(document, Mapping) and key in document):
            return False
        document = document[key]
    return True


def _problems(pack: Pack, general: Pack) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """What no single entry shows."""
    causes = [*pack.causes, *general.causes]
    used = {("checks", name): check.cause for name, check in pack.checks.items()}
    used |= {("errors", name): error.cause for name, error in pack.errors.items()}
    used |= {("signatures", name): signature.cause for name, signature in pack.signatures.items()}
    for location, cause in used.items():
        if cause not in causes:
            close = difflib.get_close_matches(cause, causes, n=1)
            hint = f"Did you mean {close[0]}?" if close else "Describe it under `causes`."
            yield (*location, "cause"), f"no cause is called {cause}.", hint
    for part in ("checks", "readings"):
        for name, rule in getattr(pack, part).items():
            if problem := problem_in(rule):
                key, text, hint = problem
                yield (part, name, key), text, hint
