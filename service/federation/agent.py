"""A model chooses the clusters. It reads summaries only, and none of its words reach the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from rootcall.messages import say
from rootcall.messages.text import one_line
from rootcall.providers.base import ToolSpec
from rootcall.providers.client import ChatModel
from rootcall.providers.prompts import prompts_of
from rootcall.providers.tools import Output, ToolLoop
from rootcall.schema.envelope import JsonObject
from rootcall.schema.events import ToolResult, ToolStart
from rootcall.service.federation.digest import in_one_line
from rootcall.service.federation.fanout import LIST_CLUSTERS, NODE, QUERY_CLUSTER, FanOut
from rootcall.service.federation.merge import heading, listed, ranked
from rootcall.service.federation.routing import Choice, ClusterRouter

# About an eighth of the default context for each result.
_RESULT_CHARS = 12_000
# A cluster's part of a question. With a longer one, it gets the user's own.
_QUESTION_CHARS = 1000


def show_listing(fanout: FanOut, names: Sequence[str], total: int) -> None:
    language = fanout.language
    fanout.emit(ToolStart(node=NODE, tool=LIST_CLUSTERS, arguments={}, reason=say("federation.listing", language)))
    summary = say("federation.chosen", language, count=len(names), total=total, names=listed(names, language))
    fanout.emit(ToolResult(node=NODE, tool=LIST_CLUSTERS, status="ok", summary=summary, evidence=[]))


@dataclass(frozen=True)
class Agent:
    model: ChatModel
    fanout: FanOut
    router: ClusterRouter
    by_rules: Choice

    async def run(self, question: str) -> bool:
        """Whether it came to an end by itself. Raises what the model raises."""
        words = prompts_of(__package__)
        tools = [_tool(LIST_CLUSTERS, [], "text"), _tool(QUERY_CLUSTER, ["cluster"], "question")]
        system = words["system"].format(work=words[self.fanout.mode])
        return bool(await ToolLoop(self.model, system, tools, self._call).run(question))

    async def _call(self, tool: str, arguments: JsonObject) -> Output:
        if self.model.budget.spent:
            return _refusal("spent")
        self.model.budget.calls += 1
        if tool == LIST_CLUSTERS:
            return self._list(str(arguments.get("text", "")))
        return await self._query(str(arguments.get("cluster", "")), str(arguments.get("question", "")))

    def _list(self, text: str) -> Output:
        entries = {
            name: f"{name}: {one_line(cluster.description)}"
            + "".join(
                f" ({key}: {', '.join(names)})" for key in ("aliases", "services") if (names := getattr(cluster, key))
            )
            for name, cluster in self.router.clusters.items()
        }
        found = [name for name, entry in entries.items() if text.casefold() in entry.casefold()]
        show_listing(self.fanout, found, len(entries))
        return Output(_fitted([entries[name] for name in found]), listed(found, "en"))

    async def _query(self, cluster: str, question: str) -> Output:
        fanout, rules = self.fanout, self.by_rules
        names = [name for name in self.router.called(cluster) if name not in rules.barred]
        if not names:
            return _refusal("unknown")
        repeated = all(name in fanout.asked for name in names)
        own = fanout.redactor.text(one_line(question))
        own = self.router.without_clusters(own, fanout.language) if 0 < len(own) <= _QUESTION_CHARS else ""
        fanout.start({name: own or rules.questions.get(name, rules.common) for name in names})
        answers = ranked([await fanout.asked[name] for name in names])
        headings = [heading(answer, "en") for answer in answers]
        return Output(_fitted([in_one_line(answer, "en") for answer in answers]), listed(headings, "en"), repeated)


def _tool(name: str, required: list[str], optional: str) -> ToolSpec:
    words = prompts_of(__package__)
    properties: JsonObject = {key: {"type": "string", "description": words[key]} for key in (*required, optional)}
    return ToolSpec(name, words[name], {"type": "object", "properties": properties, "required": [*required]})


def _refusal(key: str) -> Output:
    return Output(prompts_of(__package__)[key], prompts_of(__package__)[key])


def _fitted(lines: Sequence[str]) -> str:
    words, room = prompts_of(__package__), _RESULT_CHARS
    kept = [line for line in lines if (room := room - len(line) - 1) >= 0]
    left_out = [words["left_out"].format(count=len(lines) - len(kept))] if len(kept) < len(lines) else []
    return "\n".join([*kept, *left_out]) or words["none"]
