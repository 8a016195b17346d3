"""No report advises an action that `actions.forbidden` rules out."""

import re
from collections.abc import Sequence

from rootcall.messages import say
from rootcall.policy.action_rules import is_forbidden
from rootcall.schema.config.actions import ActionsSettings
from rootcall.schema.playbook import CheckRun, PlaybookRun
from rootcall.schema.report import Report, Suspect

# How advice names each built-in action. A webhook is known by its own name.
_NAMED_BY = {
    "restart": r"\b(?:restart|reboot|bounce|recycle)(?:ing)?\b|重启|重新启动",
    "scale": r"\bscal(?:e|ing)\b|\b(?:add|adding|more|fewer|raise|increase|reduce)\b.{0,20}\breplicas?\b"
    r"|(?<!磁盘)扩容(?!磁盘)|缩容|(?:增加|减少)副本",
    "rollback": r"\broll(?:ing)?(?: \S+){0,3}? ?back\b|\b(?:revert|undo)(?:ing)?\b|回滚|回退|撤销",
    "silence": r"\b(?:silenc|mut|snooz)(?:e|ing)\b|静默|屏蔽",
}


def without_forbidden(report: Report, settings: ActionsSettings) -> Report:
    """A guardrail stays: it warns of an action, and does not advise it."""
    if not settings.forbidden:
        return report
    guardrails = tuple(guardrail for run in report.playbooks for guardrail in run.guardrails)

    def allowed(advice: str) -> bool:
        about = [suspect for suspect in report.suspects if suspect.entity in advice] or report.suspects[:1]
        return advice.endswith(guardrails) or not _forbidden(advice, about, settings)

    def checks(run: PlaybookRun) -> list[CheckRun]:
        return [check if allowed(check.advice or "") else check.but(advice=None) for check in run.checks]

    kept = report.but(
        next_steps=[*filter(allowed, report.next_steps)],
        suspects=allowed_to_settle(report.suspects, settings),
        playbooks=[run.but(checks=checks(run)) for run in report.playbooks],
    )
    notes = [*report.notes, say("note.forbidden", report.language)]
    return report if kept == report else kept.but(notes=notes)


def allowed_to_settle(suspects: Sequence[Suspect], settings: ActionsSettings) -> list[Suspect]:
    """Each with its `would_settle`, unless that is forbidden on it."""
    return [
        suspect.but(would_settle=None)
        if settings.forbidden and _forbidden(suspect.would_settle or "", [suspect], settings)
        else suspect
        for suspect in suspects
    ]


def _forbidden(advice: str, about: Sequence[Suspect], settings: ActionsSettings) -> bool:
    for suspect in about:  # a service may be called scale-api
        advice = advice.replace(suspect.entity, "it")
    # In ASCII mode a word also ends where Chinese begins.
    named = [action for action, words in _NAMED_BY.items() if re.search(words, advice, re.ASCII | re.IGNORECASE)]
    named += (name for name in settings.webhooks if name.casefold() in advice.casefold())
    targets: list[tuple[str | None, str | None]] = [(other.entity, other.namespace) for other in about]
    return any(is_forbidden(settings, action, *target) for action in named for target in targets or [(None, None)])
