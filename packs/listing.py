"""The packs in force as a user sees them, with what has been run for real."""

from collections.abc import Iterator

from rootcall.packs.library import Library
from rootcall.packs.loading import BUILT_IN, load_packs
from rootcall.schema.base import Model
from rootcall.schema.config.root import Config
from rootcall.schema.pack import Check, Error

# Written by `python -m lab fired`, and compared with the lab's recordings in CI.
_FIRED = BUILT_IN / "run_for_real.txt"


class Rule(Model):
    name: str
    cause: str
    title: str
    run_for_real: bool
    condition: str | None = None
    expr: str | None = None
    why: str | None = None


class Listed(Model):
    name: str
    title: str
    source: str  # "built in", or the user's folder
    run_for_real: bool
    checks: list[Rule]
    errors: list[Rule]


def listing(library: Library) -> list[Listed]:
    fired, built_in = set(_FIRED.read_text("utf-8").split()), load_packs(Config()).packs

    def rules(technology: str, part: str) -> Iterator[Rule]:
        shipped = getattr(built_in.get(technology), part, {})
        for name, rule in getattr(library.packs[technology], part).items():
            # What a user has changed is no longer what was run.
            is_real = f"{technology}/{part}/{name}" in fired and shipped.get(name) == rule
            yield _rule(name, rule, technology, is_real, library)

    packs = []
    for name, pack in library:
        checks, errors = list(rules(name, "checks")), list(rules(name, "errors"))
        is_real = any(rule.run_for_real for rule in (*checks, *errors)) or any(
            rule.startswith(f"{name}/metrics/") for rule in fired
        )
        source = library.sources.get(name, "built in")
        packs.append(
            Listed(
                name=name, title=pack.title or name, source=source, run_for_real=is_real, checks=checks, errors=errors
            )
        )
    return sorted(packs, key=lambda pack: pack.name)


def _rule(name: str, rule: Check | Error, technology: str, is_real: bool, library: Library) -> Rule:
    cause, described = library.cause(rule.cause, technology)
    listed = Rule(name=name, cause=cause, title=described.title["en"], run_for_real=is_real)
    if isinstance(rule, Error):
        return listed
    limit = f"above {rule.above:g}" if rule.above is not None else f"below {rule.below:g}"
    return listed.but(condition=f"{rule.unit} {limit}", expr=rule.expr, why=rule.why)
