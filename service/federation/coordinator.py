"""A federated question from start to end, as one stream of events."""

from collections.abc import Callable
from contextlib import closing

from rootcall.host.loop import MAX_QUESTION_CHARS
from rootcall.messages import language_of, say
from rootcall.messages.text import printable
from rootcall.policy.redaction import Redactor
from rootcall.providers.client import model_for
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError, RootcallError, TooLargeError
from rootcall.schema.events import AiMessage, Event, NodeLifecycle
from rootcall.schema.stream import stream
from rootcall.service.api.callers import Visitor
from rootcall.service.api.streaming import Events
from rootcall.service.chat.answering import Result
from rootcall.service.federation.agent import Agent, show_listing
from rootcall.service.federation.fanout import LIST_CLUSTERS, QUERY_CLUSTER, FanOut
from rootcall.service.federation.merge import merge
from rootcall.service.federation.model import Mode
from rootcall.service.federation.remote import Clusters
from rootcall.service.federation.routing import Choice, ClusterRouter


class Coordinator:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._clusters = Clusters(config.federation)
        self._router = ClusterRouter(config.federation.clusters)
        self._redactor = Redactor.of(config)

    def answer(self, mode: Mode, question: str, visitor: Visitor, choose: bool) -> Events:
        """Ends with Merged. What is refused is refused here, before the stream starts."""
        config, router = self._config, self._router
        for tool in [QUERY_CLUSTER, *[LIST_CLUSTERS] * choose]:
            visitor.require(tool)
        question = self._redactor.text(printable(question)).strip()
        if not question:
            raise InputError("The question is empty.", "Ask something, such as: what is wrong?")
        if len(question) > MAX_QUESTION_CHARS:
            raise TooLargeError(
                f"Once redacted, the question is over {MAX_QUESTION_CHARS:,} characters.", "Shorten it."
            )
        language = config.investigation.language or language_of(question)
        choice = router.choose(mode, question, language) if choose else router.everywhere(question, language)

        async def work(emit: Callable[[Event | Result], None]) -> None:
            emit(NodeLifecycle(node="planner", phase="start"))
            emit(NodeLifecycle(node="planner", phase="end"))
            with (
                visitor.runtime.mcp_client.telemetry.operation(f"federation {mode}"),
                closing(FanOut(mode, visitor, self._clusters, self._redactor, language, emit)) as fanout,
            ):
                if choose:
                    notes = await self._route(fanout, question, choice)
                else:
                    notes = []
                    fanout.start(choice.questions)
                answers = await fanout.answers()
            not_asked = [name for name in router.clusters if name not in fanout.asked]
            merged = merge(mode, choice.common, answers, not_asked, notes, language)
            emit(AiMessage(node="reporter", text=merged.text.partition("\n\n")[0]))
            emit(merged)

        return stream(work)

    async def _route(self, fanout: FanOut, question: str, choice: Choice) -> list[str]:
        """A model may add to the clusters that the user named, and cannot drop one. Returns the notes."""
        notes, settled = [], False
        if model := model_for(self._config, "planner"):
            reason = ""
            try:
                settled = await Agent(model, fanout, self._router, choice).run(question) and bool(fanout.asked)
            except RootcallError as error:
                reason = error.message
            notes = [] if settled else [say("federation.model_failed", fanout.language, reason=reason).strip()]
        else:
            show_listing(fanout, list(choice.questions), len(self._router.clusters))
        if choice.named or not settled:
            fanout.start(choice.questions)
        return notes
