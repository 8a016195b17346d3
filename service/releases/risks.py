"""Looking for risks on a schedule, and posting those that are new."""

import logging
import time
from dataclasses import dataclass
from datetime import timedelta

from rootcall.messages import say
from rootcall.releases.check import check
from rootcall.schema.release import Risk
from rootcall.service.background import repeat
from rootcall.service.chat.context import ChatContext
from rootcall.service.notify.notifier import Notifier
from rootcall.service.store.database import Database
from rootcall.service.store.deliveries import first_value
from rootcall.service.store.risks import see_risks

logger = logging.getLogger(__name__)

# A risk near its threshold comes and goes with the day's load. It is new again only after this long away.
FORGET_AFTER = timedelta(days=2)
# With a long interval, it must also have been missed this often.
_MISSED_CHECKS = 3


@dataclass(frozen=True)
class RiskSchedule:
    chat: ChatContext
    database: Database
    notifier: Notifier
    worker: str

    async def run(self) -> None:
        """Until cancelled. In each interval, the first worker to ask does it."""
        if (every := self.chat.config.releases.risks_every) is None:
            return
        if self.notifier.silent:
            logger.warning("releases.risks_every is set, but nobody would be told. Add a channel under notify.")
            return
        seconds = every.total_seconds()

        async def search() -> float:
            interval = int(time.time() // seconds)
            if await self.database.run(first_value, f"risks:{interval}", self.worker) == self.worker:
                await self._post_new(max(FORGET_AFTER, every * _MISSED_CHECKS))
            return (interval + 1) * seconds - time.time()

        await repeat("The search for risks", search, seconds)

    async def _post_new(self, forget_after: timedelta) -> None:
        chat = self.chat
        risks = (await check(chat.defaults(), chat.mcp_client, chat.config)).result.risks
        keys = [risk.key for risk in risks]
        since = await self.database.run(see_risks, keys, forget_after=forget_after.total_seconds())
        for risk in risks:
            await self._announce(risk, f"risk:{risk.key}:{since[risk.key]:.0f}")

    async def _announce(self, risk: Risk, key: str) -> None:
        """The notifier tells each key once."""
        config = self.chat.config
        language = config.language
        phrase = "card.risk_since" if risk.due and risk.due <= self.chat.defaults().now else "card.risk_due"
        due = risk.due and say(phrase, language, due=f"{risk.due.astimezone(config.zone):%Y-%m-%d %H:%M %Z}")
        lines = [line for line in (risk.summary, due, risk.next_step) if line]
        await self.notifier.announce(key, say("card.risk", language, name=risk.entity.name), lines, risk.entity.name)
