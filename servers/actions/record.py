"""A plan as it is stored: what callers see of it, what its driver needs, and how far it has come."""

import hashlib
import time
from datetime import UTC, datetime
from typing import Any, Self

import orjson
from pydantic import Field

from rootcall.schema.action import BUSY, Plan
from rootcall.schema.base import Model


def digest_of(value: object) -> str:
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()


class Record(Model):
    plan: Plan
    declaration: str  # a digest of the config that it was planned under
    values: dict[str, str | int | float | bool] = Field(default_factory=dict)  # for its requests and conditions
    work: dict[str, Any] = Field(default_factory=dict)  # the driver's own

    runner: str | None = None  # who is carrying it out
    lease: float = 0  # and until when, unless they renew it
    pending: str | None = None  # set from just before a request is sent until its fate is known

    def advanced(self, **progress: object) -> Self:
        return self.but(plan=self.plan.but(**progress))

    @property
    def current(self) -> Plan:
        if self.plan.state == "planned" and datetime.now(UTC) >= self.plan.expires_at:
            return self.advanced(state="expired", outcome="Nobody executed it in time.").plan
        return self.plan

    @property
    def attended(self) -> bool:
        return self.plan.state in BUSY and time.time() < self.lease

    @property
    def undoing(self) -> bool:
        return self.plan.state == "reverting"

    @property
    def mark(self) -> str:
        """Names the next request, the same in every attempt at it."""
        return f"{self.plan.id}-{'undo' if self.undoing else self.plan.batches_done + 1}"
