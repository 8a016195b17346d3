"""The data files that ship inside the package."""

import hashlib
import json
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

# The spellings that YAML and JSON read alike. A test checks that these files rely on no other.
_NOT_TEXT = re.compile(r"true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+(?:e[-+]\d+)?)?")


def bundled_yaml(package: str, name: str) -> Any:
    return trusted_yaml(files(package).joinpath(name).read_bytes())


def trusted_yaml(content: bytes | str) -> Any:
    """Straight from the parser's events, in half of `yaml.load`'s time, and without the checks for users' files."""
    next_event = yaml.CSafeLoader(content).get_event
    anchored: dict[str | None, Any] = {}

    def value_of(event: Any) -> Any:
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            is_text = event.style or not _NOT_TEXT.fullmatch(event.value)
            value = event.value if is_text else json.loads(event.value)
        elif isinstance(event, yaml.AliasEvent):
            return anchored[event.anchor]
        else:
            value = []
            while not isinstance(inner := next_event(), yaml.CollectionEndEvent):
                value.append(value_of(inner))
            if isinstance(event, yaml.MappingStartEvent):
                value = dict(zip(value[::2], value[1::2], strict=True))
                value = value.pop("<<", {}) | value
        anchored[event.anchor] = value
        return value

    _stream, _document, first = next_event(), next_event(), next_event()
    return value_of(first)


@cache
def bundled_patterns(package: str, name: str) -> dict[str, re.Pattern[str]]:
    """From a file of named lists of alternatives. They match in any letter case."""
    return {key: re.compile("|".join(parts), re.IGNORECASE) for key, parts in bundled_yaml(package, name).items()}


@cache
def digest_of(*packages: str) -> str:
    """Changes when any of their source or data files does."""
    paths = (path for package in packages for path in sorted(Path(str(files(package))).rglob("*")))
    contents = (path.read_bytes() for path in paths if path.suffix in (".py", ".yaml", ".j2", ".css"))
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]
