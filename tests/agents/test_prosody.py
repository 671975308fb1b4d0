"""The agents on a real Prosody."""

import asyncio
import contextlib
import gc
import sys
from pathlib import Path

import pytest
from pydantic import SecretStr

from litdeck.agents.member import Member
from litdeck.agents.messages import Check
from litdeck.agents.runner import conduct
from litdeck.agents.server import Address, embedded_server
from litdeck.agents.team import Team
from litdeck.services.answering.holdings import holdings_of
from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.stages.run import Run
from litdeck.tests.prosody import ACCOUNT, DOMAIN, PASSWORD, Authority, Prosody, needs_prosody
from litdeck.tests.reviewing import ScriptedUser
from litdeck.tests.ui.commands import only_loopback, run


@pytest.fixture(scope="module")
def prosody(tmp_path_factory):
    with Prosody(tmp_path_factory.mktemp("prosody")) as server:
        yield server


def use(bench, server, **changes):
    account = {"xmpp_account": ACCOUNT, "xmpp_password": SecretStr(PASSWORD), "xmpp_ca": server.authority.file}
    bench.set(**{"xmpp": server.address} | account | changes)


class Listener(Member):
    role = "listener"

    def __init__(self, team):
        super().__init__(*self.credentials(team), team)
        self.heard = asyncio.Queue()

    def receive(self, sender, body):
        self.heard.put_nowait(body.paper)

    async def next(self):
        return await asyncio.wait_for(self.heard.get(), 30)


def listener_for(bench, address=None):
    if bench.path is None:
        bench.start()
    run = Run(bench.folder, bench.settings, None, lambda event: None)
    return Listener(Team(run, address or Address.parse(bench.settings.xmpp)))


@contextlib.asynccontextmanager
async def listening(bench, address=None):
    member = listener_for(bench, address)
    try:
        await member.join()
        yield member
    finally:
        await member.leave()


@needs_prosody
async def test_a_review_outlives_a_killed_server_and_keeps_no_password(bench, prosody, closed_port):
    async def kill(folder):
        prosody.kill()
        await asyncio.Event().wait()

    use(bench, prosody, qdrant_url=f"http://127.0.0.1:{closed_port}")  # a review does not need that one
    bench.start(papers=["drought"])
    address = Address.parse(prosody.address)
    try:
        with pytest.raises(LitdeckError, match="Lost the connection to the XMPP server") as lost:
            await conduct(bench.folder, bench.settings, ScriptedUser(papers=kill), address, bench.workers)
        with pytest.raises(LitdeckError, match=r"connection refused\. Check that it runs"):
            await conduct(bench.folder, bench.settings, ScriptedUser(), address, bench.workers)
    finally:
        prosody.kill()
        prosody.start()

    await conduct(bench.folder, bench.settings, ScriptedUser(), address, bench.workers)

    assert lost.value.exit_code == 1
    assert bench.folder.pptx.exists()
    assert holdings_of(bench.folder, bench.settings).qdrant.url == bench.settings.qdrant_url
    assert not [file for file in bench.path.rglob("*") if file.is_file() and b"<battery>" in file.read_bytes()]


@needs_prosody
@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"xmpp_password": SecretStr("<battery>")}, f"refused the account {ACCOUNT} .*LITDECK_XMPP_PASSWORD"),
        ({"xmpp_account": "litdeck@unknown.test"}, "does not serve the domain unknown.test"),
        ({"xmpp_account": "litdeck@expired.test"}, "its certificate has expired. Renew"),
        ({"xmpp_account": "litdeck@misnamed.test"}, "its certificate is not for misnamed.test"),
        ({"xmpp_account": "litdeck@plain.test"}, "offers no TLS, so no password was sent"),
        ({"xmpp_account": "litdeck@uncertified.test"}, "certificate for uncertified.test"),
        ({"xmpp_account": "litdeck:<battery>@reviews.test"}, "Write NAME@DOMAIN"),
        ({"xmpp_password": None}, "Set both"),
        ({"xmpp_password": SecretStr("<battery>\n")}, "line break"),
        ({"xmpp_ca": Path(__file__)}, "holds no certificate"),
    ],
)
async def test_a_refusal_names_its_cause_and_never_the_password(bench, prosody, changes, message):
    use(bench, prosody, **changes)
    with pytest.raises(LitdeckError, match=message) as refusal:
        async with listening(bench):
            pass
    assert "<battery>" not in str(refusal.value)
    assert isinstance(refusal.value, BadInput) != ("Could not log in" in str(refusal.value))


@needs_prosody
async def test_an_authority_that_is_set_counts_on_loopback_too(bench, prosody, tmp_path):
    use(bench, prosody, xmpp_ca=Authority(tmp_path / "another.pem").file)
    with pytest.raises(LitdeckError, match=r"not trusted .*LITDECK_XMPP_CA"):
        async with listening(bench):
            pass


@needs_prosody
def test_off_loopback_the_certificate_is_always_verified(tmp_path):
    result = run(*only_loopback(), sys.executable, Path(__file__).with_name("off_loopback.py"), tmp_path, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    without, with_authority = result.stdout.splitlines()
    assert "its certificate is not trusted" in without
    assert "logged in at 192.0.2.7" in with_authority
    assert not result.stderr


@needs_prosody
async def test_with_no_account_agents_register_where_they_may_and_leave_none(bench, prosody, monkeypatch):
    bench.set(xmpp=prosody.address)
    async with listening(bench) as member:
        member.tell("listener", Check(paper="a"))
        assert await member.next() == "a"
        assert len(prosody.accounts("localhost")) == 1
    assert prosody.accounts("localhost") == []

    monkeypatch.setattr(Address, "domain", DOMAIN)
    with pytest.raises(LitdeckError, match=r"does not let the agents register.* Set LITDECK_XMPP_ACCOUNT"):
        async with listening(bench):
            pass


@needs_prosody
async def test_strangers_and_other_runs_on_the_account_are_not_heard(bench, prosody):
    prosody.register("stranger")
    use(bench, prosody, xmpp_account=f"stranger@{DOMAIN}")
    async with listening(bench) as stranger:
        stranger.client.send_message(ACCOUNT, "kept for whoever logs in", mtype="chat")
        await stranger._ping()
        use(bench, prosody)
        async with listening(bench) as ours, listening(bench) as other_run:
            for sender in (stranger, other_run):
                for to in (ACCOUNT, ours.team.jids["listener"]):
                    sender.client.send_message(to, "hello", mtype="chat")
                await sender._ping()
            for member, paper in ((ours, "ours"), (other_run, "theirs")):
                member.tell("listener", Check(paper=paper))
            assert (await ours.next(), await other_run.next()) == ("ours", "theirs")
            assert not ours.team.outcome.done()


@needs_prosody
async def test_a_burst_waits_for_the_rate_limit_before_it_counts_as_sent(bench, prosody):
    use(bench, prosody)
    papers = [str(number) for number in range(45)]
    async with listening(bench) as member:
        for paper in papers:
            member.tell("listener", Check(paper=paper))
        assert len(member.team._in_transit) == 20
        assert [await member.next() for _ in papers] == papers


async def test_the_embedded_server_gets_no_account(bench):
    bench.set(xmpp_account=ACCOUNT, xmpp_password=SecretStr(PASSWORD))
    async with embedded_server() as address, listening(bench, address) as member:
        assert member.password != PASSWORD


async def test_a_server_that_says_nothing_is_given_up(bench, monkeypatch):
    monkeypatch.setattr("litdeck.agents.login._GREETING_SECONDS", 0.2)
    held = []
    async with await asyncio.start_server(lambda _, writer: held.append(writer), "127.0.0.1", 0) as silent:
        bench.set(xmpp=f"127.0.0.1:{silent.sockets[0].getsockname()[1]}")
        with pytest.raises(LitdeckError, match="no answer within"):
            async with listening(bench):
                pass
        for writer in held:
            writer.close()


async def test_a_cancelled_login_leaves_no_task_behind(bench, caplog):
    async with embedded_server() as address:
        for steps in range(1, 120, 5):
            member = listener_for(bench, address)
            joining = asyncio.create_task(member.join())
            for _ in range(steps):
                await asyncio.sleep(0)
            joining.cancel()
            await asyncio.gather(joining, return_exceptions=True)
            await member.leave()
    del member, joining
    await asyncio.sleep(0.05)
    gc.collect()
    assert [record.message for record in caplog.records if record.name == "asyncio"] == []
