"""The one path that every tool call takes: authorize, run, filter by scope, redact, trim, audit."""

import asyncio
import logging
import secrets
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice

from pydantic import BaseModel

from rootcall.messages import CALL_LANGUAGE
from rootcall.policy.access import MAX_NAME_CHARS, Access, Grant, Identity
from rootcall.policy.audit import AuditEntry, AuditFile, Auditor
from rootcall.policy.call import Call
from rootcall.policy.cursor import Cursors, Position
from rootcall.policy.filtering import within_scope
from rootcall.policy.keys import DeploymentKey
from rootcall.policy.redaction import Redactor
from rootcall.policy.redaction.redactor import PLACEHOLDER
from rootcall.policy.result import Result, as_result, redacted
from rootcall.policy.shorten import shorten_text
from rootcall.policy.spellings import Synonyms
from rootcall.policy.telemetry import Telemetry
from rootcall.policy.tool import MAX_ARGUMENT_CHARS, Answer, Tool
from rootcall.policy.trim import trim
from rootcall.schema.config.root import Config
from rootcall.schema.envelope import Problem, RawEnvelope
from rootcall.schema.errors import DeniedError, InputError, NotFoundError, RootcallError, SlowError
from rootcall.schema.finding import Language

logger = logging.getLogger(__name__)

# Up to here, redacting a result takes a few milliseconds. Beyond, it would hold up other calls.
_INLINE_ITEMS = 300
# Even if JSON doubles them, summary, message and hint fit the smallest size limit.
_ERROR_CHARS = 600
_AUDITED_ARGUMENTS = 20
_AUDITED_CHARS = 1000


@dataclass(frozen=True)
class Request:
    tool: str
    arguments: Mapping[str, object]
    identity: Identity = field(default_factory=Identity)
    language: Language | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))


class Pipeline:
    def __init__(
        self,
        config: Config,
        tools: Sequence[Tool] = (),
        now: datetime | None = None,
        auditors: Sequence[Auditor] = (),
        synonyms: Callable[[], Awaitable[Synonyms]] | None = None,
    ) -> None:
        policy = config.policy
        self.redactor = Redactor.of(config)
        self._tools = {tool.name: tool for tool in tools}
        self._now = now
        self._zone = config.zone
        self._language: Language = config.language
        self._limits = policy.limits
        self._access = Access.of(config)
        self._synonyms = synonyms
        self._cursors = Cursors(DeploymentKey(policy.redaction))
        self._telemetry = Telemetry(config.telemetry)
        self._auditors: list[Auditor] = [*([AuditFile(policy.audit_file)] if policy.audit_file else []), *auditors]

    async def run(self, request: Request) -> RawEnvelope:
        name = request.tool if request.tool in self._tools else "unknown"  # any other name is the caller's text
        with self._telemetry.operation(f"tools/call {name}", "server", request_id=request.id) as operation:
            envelope = await self._audited(request)
            operation.answered(envelope)
        return envelope

    async def _audited(self, request: Request) -> RawEnvelope:
        started = time.perf_counter()
        try:
            envelope = await self._answer(request)
        except asyncio.CancelledError:
            self._audit(request, self._failure(request, _Cancelled("The caller left.", "Call again.")), started)
            raise
        except Exception as error:  # noqa: BLE001 - whatever escapes here would reach the caller unredacted
            envelope = self._failure(request, error)
        try:
            self._audit(request, envelope, started)
        except RootcallError as error:
            return self._failure(request, error)
        return envelope

    async def _answer(self, request: Request) -> RawEnvelope:
        if self._synonyms and self._access.grant(request.identity).scope.services.deny:
            self._access.learn(await self._synonyms())
        grant = self._access.authorize(request.identity, request.tool, request.arguments)
        tool = self._tool(request.tool)
        arguments = tool.parse({name: value for name, value in request.arguments.items() if name != "cursor"})
        CALL_LANGUAGE.set(request.language or self._language)
        query = repr((request.identity, tool.name, arguments, CALL_LANGUAGE.get()))
        cursor = str(request.arguments.get("cursor") or "").strip()
        position = self._cursors.read(query, cursor) if cursor else Position(0, self._now or datetime.now(UTC))

        result = self._cursors.kept(query, position)
        if result is None:
            if cursor and not tool.read_only:
                raise InputError("The cursor has expired.", f"{tool.name} changes things, so it was not run again.")
            result = await self._run(tool, self._call(grant, position.now), arguments)
            if cursor and self._cursors.keep(query, position.now, result) != position.digest:
                result = result.warn("The data changed between pages, so items may repeat or be missing.")

        def cursor_at(offset: int) -> str | None:
            return self._cursors.onward(query, position, result, offset) if tool.paged else None

        return trim(result, tool.name, request.id, self._limits.max_result_chars, position.offset, cursor_at)

    async def _run(self, tool: Tool, call: Call, arguments: Mapping[str, object]) -> Result:
        # A tool never sees a secret that its caller typed, so neither a match nor an echo can confirm a guess.
        masked = {
            name: self.redactor.masked(value, name) if isinstance(value, str) else value
            for name, value in arguments.items()
        }
        try:
            async with asyncio.timeout(self._limits.call_timeout.total_seconds()):
                answer = await tool.run(call, masked)
        except TimeoutError:
            hint = "Narrow the window or the filters, or raise policy.limits.call_timeout."
            raise SlowError(f"{tool.name} ran out of time.", hint) from None

        def screen() -> Result:
            result = redacted(within_scope(as_result(answer), call.scope), self.redactor)
            return result.warn(*_masking_notes(arguments, masked, answer))

        items = sum(len(value) for _, value in answer.data if isinstance(value, list))
        return screen() if items <= _INLINE_ITEMS else await asyncio.to_thread(screen)

    async def visible(self, identity: Identity) -> set[str]:
        """The tools to list for a caller. Calling another is refused all the same."""
        try:
            grant = self._access.grant(identity)
        except DeniedError:
            return set()
        call = self._call(grant, datetime.now(UTC))
        permitted = [tool for name, tool in self._tools.items() if grant.tools.permits(name)]
        return {tool.name for tool in permitted if tool.offered is None or await tool.offered(call)}

    def local_call(self) -> Call:
        """The `Call` for what the person at this machine runs outside MCP: `doctor` and `record`."""
        return self._call(self._access.grant(Identity()), self._now or datetime.now(UTC))

    def _call(self, grant: Grant, now: datetime) -> Call:
        return Call(grant.caller, grant.scope, now, self._zone, self._limits.max_window, self.redactor.text)

    def _tool(self, name: str) -> Tool:
        if name not in self._tools:
            raise NotFoundError(f"This server has no tool called {self._echo(name)}.", "List its tools.")
        return self._tools[name]

    def _failure(self, request: Request, error: BaseException) -> RawEnvelope:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if not isinstance(error, RootcallError):
            # Its text may quote raw data, cut or encoded past what redaction can recognise.
            frames = "".join(traceback.format_tb(error.__traceback__))
            logger.error("Request %s failed with %s:\n%s", request.id, type(error).__name__, frames)
            logger.debug("Request %s: %s", request.id, error)
            error = RootcallError("The tool failed unexpectedly.", f"Find {request.id} in the server's log; report it.")
        # Errors often repeat what the caller sent, so their placeholders have no hash to compare with.
        message, hint = (shorten_text(self.redactor.masked(text), _ERROR_CHARS) for text in (error.message, error.hint))
        return RawEnvelope(
            tool=self._echo(request.tool, MAX_NAME_CHARS),
            status="denied" if isinstance(error, DeniedError) else "error",
            request_id=request.id,
            summary=message,
            error=Problem(kind=error.kind, message=message, hint=hint or "Check the arguments and try again."),
        )

    def _audit(self, request: Request, envelope: RawEnvelope, started: float) -> None:
        if not self._auditors:
            return
        arguments = islice(request.arguments.items(), _AUDITED_ARGUMENTS)
        entry = AuditEntry(
            at=datetime.now(UTC),
            request_id=request.id,
            caller=request.identity.caller,
            user=request.identity.user and request.identity.user[:MAX_NAME_CHARS],
            tool=envelope.tool,
            arguments={self._echo(name): self._echo(value, field=name) for name, value in arguments},
            status=envelope.status,
            error=envelope.error.kind if envelope.error else None,
            evidence=envelope.evidence.id if envelope.evidence else None,
            returned=envelope.limits.returned,
            truncated=envelope.limits.truncated,
            redactions=envelope.evidence.redactions if envelope.evidence else {},
            seconds=round(time.perf_counter() - started, 4),
        )
        for auditor in self._auditors:
            auditor(entry)

    def _echo(self, value: object, cap: int = _AUDITED_CHARS, field: str = "") -> str:
        """Something that the caller sent, made safe to repeat."""
        text = str(value)
        if len(text) > MAX_ARGUMENT_CHARS:
            return f"[{len(text)} characters]"
        return shorten_text(self.redactor.masked(text, field[:MAX_NAME_CHARS]), cap)


class _Cancelled(RootcallError):
    kind = "cancelled"


def _masking_notes(given: Mapping[str, object], masked: Mapping[str, object], answer: Answer[BaseModel]) -> list[str]:
    return [
        f"The argument {name} holds a value that policy hides, and hidden values cannot be searched for. "
        "Use a trace id, a request id or the words around it."
        for name, value in masked.items()
        if value != given[name] or (answer.status == "empty" and PLACEHOLDER.search(str(value)))
    ]
