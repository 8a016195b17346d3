"""An investigation is recalled only after a person has confirmed it, and then only as a hint."""

import pytest
from cyclopts import App

from rootcall.cli.commands import cases
from rootcall.schema.errors import RootcallError
from support.documents import found
from support.incidents import investigated, investigated_again, simulated
from support.mcp import serve


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("shop"))


@pytest.fixture
def settings(tmp_path):
    return {"cases": {"path": tmp_path / "cases"}}


@pytest.fixture
def command(tmp_path, capsys):
    (tmp_path / "rootcall.yaml").write_text("runbooks: {cases: {path: cases}}")

    def run(*arguments):
        App(default_command=cases.run, result_action="return_value")(
            [*arguments, "--config", f"{tmp_path}/rootcall.yaml"]
        )
        return capsys.readouterr().out

    return run


async def test_a_confirmed_case_is_recalled_by_similar_incidents_only(shop, settings, command, tmp_path):
    first = (await investigated_again(shop, runbooks=settings)).report
    assert f"{first.id}  candidate" in command()
    async with serve("runbooks", runbooks=settings) as server:
        assert await found(server, "payment-callback bad deploy") == []

    command("confirm", first.id, "--note", "Rolled back, with password=Tr0ub4dor-and-3")
    again = (await investigated(simulated(tmp_path / "again", seed=7), runbooks=settings)).report
    (hint,) = again.hints
    assert all(part in hint for part in ("bad deploy in payment-callback", "Rolled back", first.id))
    assert "Tr0ub4dor" not in (tmp_path / "cases" / f"{first.id}.md").read_text()

    other = simulated(tmp_path / "other", [{"target": "stock-db", "extra_ms": 300, "minute": 2}])
    assert (await investigated(other, runbooks=settings)).report.hints == []


async def test_a_correction_is_a_hint_and_never_moves_the_verdict(shop, settings, command):
    first = (await investigated_again(shop, runbooks=settings)).report
    command("correct", first.id, "--entity", "coupons-db", "--cause", "schema_migration")
    second = (await investigated_again(shop, runbooks=settings)).report
    assert "schema migration in coupons-db" in second.hints[0]
    ranking = [[(each.entity, each.cause, each.score) for each in report.suspects] for report in (first, second)]
    assert (ranking[0], first.confidence) == (ranking[1], second.confidence)

    async def visible(**caller):
        async with serve("runbooks", runbooks=settings, policy={"callers": {"local": caller}}) as server:
            return await found(server, "schema migration")

    assert await visible() == [f"{first.id}.md"]
    assert await visible(services={"deny": ["coupons-db"]}) == await visible(services={"deny": ["webhooks"]}) == []
    assert await visible(namespaces={"allow": ["other"]}) == []
    restricted = {"cases": settings["cases"] | {"access": ["sre"]}}
    async with serve("runbooks", runbooks=restricted) as server:
        assert (await server.call("search_runbooks", query="schema migration"))["data"] is None

    command("reject", first.id)
    assert await visible() == []
    for arguments in (
        ["confirm", "../rootcall"],
        ["confirm"],
        ["correct", first.id],
        ["confirm", first.id, "--cause=x"],
    ):
        with pytest.raises(RootcallError):
            command(*arguments)


async def test_a_folder_that_cannot_be_written_does_not_lose_the_report(shop, tmp_path):
    (tmp_path / "file").touch()
    report = (await investigated_again(shop, runbooks={"cases": {"path": tmp_path / "file" / "cases"}})).report
    assert report.verdict == "cause_found"
    assert any("was not kept" in note for note in report.notes)
