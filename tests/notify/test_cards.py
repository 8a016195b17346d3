import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rootcall.cli.investigation import open_mcp_client
from rootcall.files.config import load_config
from rootcall.schema.errors import FileError, NotConfiguredError
from rootcall.service.notify.card import Card
from rootcall.service.notify.text import inert, markdown
from support import reports
from support.intake import START
from support.messengers import KEY, SITE, office

CHATS = ("slack", "dingtalk", "wecom", "feishu")
KINDS = (*CHATS, "webhook")
MARKUP = "<!channel> <@U1> @all <at id=all></at> &lt;!here&gt; [fix](https://bad.example/x) www.bad.example *b* `c`"


def everywhere(services, kinds=KINDS):
    return {"channels": {kind: services.channel(kind) for kind in kinds}, "default": list(kinds)}


def said(services, name):
    return json.dumps(services.got(name), ensure_ascii=False)


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", ["Waiting for approval", "Confidence 86%", "2 of 3 firing"]), ("zh", ["等待审批", "诊断", "3 条中 2 条"])],
)
async def test_each_service_accepts_a_signed_card_in_the_reports_language(tmp_path, services, language, words):
    async with office(tmp_path, everywhere(services)) as worker:
        impact = {"touches": ["money"], "summary": "Between 10 and 90 CNY."}
        alert = {"fingerprint": "f", "source": "generic", "name": "A", "summary": "5xx above 3%", "started_at": START}
        outcome = reports.outcome(language=language)
        incident = await worker.incident(outcome=outcome, plan=reports.PLAN, impact=impact, primary=alert)
        await worker.post(incident)
        await worker.post(incident)
        await worker.drained()
        assert len(await worker.notes(incident)) == len(KINDS)
    facts = ["A bad deploy", "rollback shop/billing revision=4", "90 CNY", "team-money", "Deployed v2.4.1", "above 3%"]
    for kind in KINDS:
        assert len(services.got(kind)) == 1
        for expected in [*words, *facts, f"{SITE}/ui/incidents/{incident.id}"]:
            assert expected in said(services, kind), kind


async def test_text_from_telemetry_stays_text_and_secrets_stay_out(tmp_path, services):
    async with office(tmp_path, everywhere(services)) as worker:
        incident = await worker.incident(MARKUP, reports.outcome(quote=MARKUP))
        await worker.post(incident, text=f"password=hunter2-xyz\n# {MARKUP}")
        await worker.drained()
    for kind in CHATS:
        text = said(services, kind).replace(f"<{SITE}/", "").replace(SITE, "")
        assert "bad" in text
        assert not re.search(r"[<@]|&lt;!|://|www\.|hunter2", text), kind
    assert MARKUP in services.got("webhook")[0]["title"]  # a program gets it as it was
    assert "hunter2" not in said(services, "webhook")
    *ours, link = services.got("slack")[0]["blocks"]
    assert {block["text"]["type"] for block in ours} == {"plain_text"}
    assert link["text"]["text"] == f"<{SITE}/ui/incidents/{incident.id}|Review and approve>"


@given(
    st.lists(st.sampled_from([*"*_`~[]()<>#-=+!|\\&;:/@ \n\r\ta1中", "http://", "    ", "---", "&lt;"])).map("".join)
)
def test_markdown_holds_only_a_heading_and_paragraphs(text):
    tokens = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown(Card(title=text, text=text), 4096))
    )
    kinds = {re.sub("_(open|close)", "", each.type) for each in tokens}
    assert kinds <= {"heading", "paragraph", "inline", "ordered_list", "list_item"}
    assert {child.type for each in tokens for child in each.children or []} <= {"text"}
    assert sum(each.type == "heading_open" for each in tokens) == 1


def test_ordinary_telemetry_is_left_alone_and_addresses_are_not():
    text = "java.net.SocketException in pool_size.py:12, p99 > 1.5 s, 0.4/s, a < b & c, v2.4.1, 10.0.0.7:5432"
    assert inert(text) == text
    assert inert("see bad.com, bad.example/x or 10.0.0.7/x") == "see bad[.]com, bad[.]example/x or 10[.]0.0.7/x"


@pytest.mark.parametrize("filler", ["故障", '"\\', "😀@"])
async def test_a_huge_card_is_cut_to_each_services_limit_and_keeps_its_link(tmp_path, services, filler):
    huge = filler * 2000
    async with office(tmp_path, everywhere(services, CHATS)) as worker:
        incident = await worker.incident(
            huge, reports.outcome(quote=huge, next_steps=[huge]), impact={"touches": [], "summary": huge}
        )
        await worker.post(incident, text=huge)
        await worker.notifier.announce("many", huge, [huge[:600]] * 60)
        await worker.drained()
    for kind in CHATS:
        assert len(services.got(kind)) == 2, kind
        assert f"{SITE}/ui/incidents/" in said(services, kind)
        assert "A bad deploy" in said(services, kind)


async def test_slack_keeps_one_card_and_a_thread_until_the_card_is_deleted(tmp_path, services):
    async with office(tmp_path, everywhere(services, ["slack"])) as worker:
        incident = await worker.incident(state="diagnosing")
        for state in ("diagnosing", "waiting_approval", "resolved"):
            await worker.post(incident.model_copy(update={"state": state}), state, text=f"Now {state}")
        await worker.drained()
        services.script["slack"] = [{"ok": False, "error": "message_not_found"}]
        await worker.post(incident, "again")
        await worker.post(incident, "and again")
        await worker.drained()
    calls = [(each["path"].split(".")[-1], each.get("ts") or each.get("thread_ts")) for each in services.got("slack")]
    first, second = "1700000000.000001", "1700000000.000006"
    assert calls == [
        ("postMessage", None), *[("update", first), ("postMessage", first)] * 2,
        ("postMessage", None), ("update", second), ("postMessage", second),
    ]  # fmt: skip
    assert [services.got("slack")[at]["reply_broadcast"] for at in (2, 4)] == [True, False]
    assert services.got("slack")[3]["text"].startswith("Resolved")


async def test_slacks_incoming_webhook_needs_no_token(tmp_path, services):
    channel = services.channel("slack", token=None, channel=None)
    async with office(tmp_path, {"channels": {"ops": channel}, "public_url": None}) as worker:
        await worker.post(await worker.incident())
        await worker.drained()
    assert [len(each["blocks"]) for each in services.got("slack")] == [2]


async def test_routes_follow_the_cmdbs_owner(tmp_path, services):
    rows = ["name,namespace,owner", "web,shop,Team-Web", "api,a,team-web", "api,b,other", "mail,shop,ann@example.com"]
    (tmp_path / "resources.csv").write_text("\n".join(rows))
    notify = {
        "channels": {name: services.channel("webhook", name) for name in ("web", "money", "ann", "rest", "leads")},
        "routes": {"team-web": "web", "team-money": ["money"], "ann@example.com": "ann"},
        "default": "rest",
        "escalation": "leads",
    }
    cmdb = {"sources": {"sheet": {"type": "files", "path": tmp_path}}}
    async with office(tmp_path, notify, mcp_client=open_mcp_client, cmdb=cmdb) as worker:

        async def heard(incident, key="1", **update):
            services.accepted.clear()
            await worker.post(incident, key, **update)
            await worker.drained()
            return set(services.accepted)

        for name, namespace, channel in [
            ("api", "a", "web"), ("api", "b", "rest"), ("api", None, "rest"), ("new", None, "rest"),
            ("mail", None, "ann"), ("web", None, "web"),
        ]:  # fmt: skip
            incident = await worker.incident(outcome=None, entities=[{"name": name, "namespace": namespace}])
            assert await heard(incident) == {channel}, (name, namespace)

        diagnosed = incident.model_copy(update={"report_id": (await worker.incident()).report_id})
        assert await heard(diagnosed, "diagnosed") == {"web", "money"}
        assert await heard(diagnosed, "unanswered", escalate=True) == {"web", "money", "leads"}
        assert services.got("leads")[0]["title"].startswith("Escalated")
        assert await heard(diagnosed, "resolved") == {"web", "money", "leads"}

        services.accepted.clear()
        assert await worker.notifier.announce("code", "Code 5003", ["Fix the config."], service="web")
        assert "leads" in await worker.notifier.hand_over("ann@example.com", "- why? → unclear")
        await worker.drained()
    kinds = {name: [each["kind"] for each in got] for name, got in services.accepted.items()}
    assert kinds == {"web": ["notice"], "leads": ["handover"]}
    assert "ann@example.com" in services.got("leads")[0]["title"]


async def test_shadow_mode_tells_nobody_then_or_later(tmp_path, services):
    notify = everywhere(services) | {"tickets": services.tickets()}
    async with office(tmp_path, notify, actions={"mode": "shadow"}) as worker:
        await worker.post(await worker.incident(), escalate=True)
        assert not await worker.notifier.announce("code", "Code 5003", [])
        with pytest.raises(NotConfiguredError):
            await worker.notifier.hand_over("ann", "Help.")
    async with office(tmp_path, notify) as worker:
        await worker.drained()
    assert services.server.requests == []


@pytest.mark.parametrize(
    ("section", "problem"),
    [
        ("channels: {a: {type: wecom, url: 'qyapi.example/send?key=KEY'}}", "not a URL"),
        ("channels: {a: {type: wecom, url: 'https://qyapi.example:KEY/'}}", "not a URL"),
        ("channels: {a: {type: slack, token: KEY}}", "needs token and channel"),
        ("channels: {a: {type: slack, token: KEY, channel: C1, signing_secret: KEY}}", "users or user"),
        ("channels: {a: {type: dingtalk, url: 'https://x/KEY', app_secret: '', user: u}}", "app_secret"),
        ("channels: {a: {type: slack, url: 'https://x/KEY'}}, routes: {team: b}", "no channel is called b"),
        ("channels: {a: &a {type: slack, url: 'https://x/KEY'}, b: {type: wecom, url: 'https://x'}}", "default is"),
        ("tickets: {url: 'https://x/KEY', secret: whsec_a}", "not base64"),
    ],
)
def test_a_wrong_config_names_the_problem_and_not_the_secret(tmp_path, section, problem):
    (tmp_path / "rootcall.yaml").write_text(f"notify: {{{section.replace('KEY', KEY)}}}")
    with pytest.raises(FileError) as raised:
        load_config(tmp_path / "rootcall.yaml")
    text = raised.value.message + raised.value.hint
    assert problem in text
    assert KEY not in text
