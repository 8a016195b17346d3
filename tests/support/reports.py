"""A small made-up outcome, for tests of whatever checks, stores or shows reports."""

from datetime import UTC, datetime, timedelta

from rootcall.schema.envelope import RawEnvelope, evidence_id
from rootcall.schema.report import Outcome

START = datetime(2026, 3, 1, 10, 0, tzinfo=UTC)


def at(minutes):
    return (START + timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")


def entity(name):
    return {"name": name, "kind": "service", "namespace": "shop"}


def finding(name, kind, summary, baseline, now, unit, **fields):
    trend = [[START.timestamp() + 60 * minute, now if minute >= 5 else baseline] for minute in range(-15, 16)]
    measured = {"baseline": baseline, "now": now, "unit": unit, "trend": trend}
    return {
        "entity": entity(name),
        "kind": kind,
        "summary": summary,
        "strength": 0.87,
        "onset": at(5),
        **measured,
        **fields,
    }


def envelope(tool, data, summary="Scanned."):
    """The evidence id, and the envelope that it stands for."""
    name = evidence_id(tool, summary, data)
    evidence = {"id": name, "source": "main", "query": "up", "collected_at": at(20)}
    fields = {"tool": tool, "status": "ok", "request_id": "r", "summary": summary, "data": data, "evidence": evidence}
    return name, RawEnvelope.model_validate(fields)


def outcome(
    quote='PoolTimeout: no connection to "ledger-db" after 3000 ms', link="https://grafana.example/x", **report
):
    findings = [
        finding(
            "billing", "error_logs", "A new error appears 412 times, on 3 of 4 instances.", 0, 412, "count",
            quote=quote, link=link, query='{app="billing"} |= "PoolTimeout"', subject="PoolTimeout: <*>",
        ),
        finding("web", "latency_up", "p95 latency rose from 120 ms to 3.2 s.", 0.1204, 3.217, "s", subject="seconds"),
    ]  # fmt: skip
    change = {"entity": entity("billing"), "kind": "deploy", "at": at(3), "summary": "Deployed v2.4.1."}
    normal = {"entity": entity("web"), "aspects": ["cpu", "memory"]}
    name, scan = envelope("scan_metrics", {"findings": findings, "changes": [change], "normal": [normal]})

    def claim(text, pointer):
        return {"text": text, "evidence": name, "pointer": f"/data/{pointer}"}

    errors = claim(f'billing: {findings[0]["summary"]} "{quote}"', "findings/0")
    slow = claim(f"web: {findings[1]['summary']}", "findings/1")
    deploy = claim("billing: Deployed v2.4.1.", "changes/0")
    shared = {"kind": "service", "namespace": "shop", "category": "application", "evidence": [name]}
    suspects = [
        {**shared, "entity": "billing", "cause": "bad_deploy", "title": "A bad deploy", "score": 0.9,
         "place": "POST /charge", "owner": "team-money", "evidence_for": [errors, deploy],
         "reasoning": ["It failed before its callers did."], "would_settle": "Roll back and watch the errors."},
        {**shared, "entity": "web", "cause": "slow_code", "title": "Slow code", "score": 0.2, "evidence_for": [slow],
         "evidence_against": [claim("web: CPU and memory were normal.", "normal/0")]},
    ]  # fmt: skip
    step = {"agent": "metrics", "server": "metrics", "tool": "scan_metrics", "arguments": {}, "status": "ok"}
    fields = {
        "id": "inv-1",
        "created_at": at(20),
        "question": "Why is paying slow?",
        "window": {"start": at(0), "end": at(15)},
        "verdict": "cause_found",
        "confidence": 0.86,
        "summary": "billing began to fail soon after a deploy.",
        "suspects": suspects,
        "onset": at(5),
        "affected": ["web"],
        "impact": [slow],
        "chain": [deploy, errors, slow],
        "changes": [deploy],
        "blind_spots": [
            {"source": "traces", "reason": "Jaeger is down.", "hint": "Start it."},
            {"source": "kubernetes", "reason": "No source.", "configured": False},
        ],
        "next_steps": ["Roll billing back."],
        "runbook": {"id": "pool", "title": "Pool timeouts", "path": "runbooks/pool.md", "evidence": name},
        "edges": [{"caller": entity(a), "callee": entity(b)} for a, b in (("web", "billing"), ("billing", "ledger"))],
        "steps": [{**step, "reason": "Look for what moved.", "evidence": [name]}],
        "versions": {"rootcall": "0.1.0", "rules": "1", "policy": "default"},
    }
    return Outcome.model_validate({"report": fields | report, "evidence": {name: scan}})


PLAN = {
    "id": "p1", "digest": "d", "action": "rollback", "target": entity("billing"), "source": "k",
    "parameters": {"revision": "4"}, "risk": "low", "requester": "local",
    "created_at": at(0), "expires_at": at(30),
}  # fmt: skip
