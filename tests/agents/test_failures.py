"""Whatever goes wrong ends the run with its cause, and the run can go on afterwards."""

import asyncio

import pytest
from spade.message import Message

from litdeck.agents.member import _Inbox
from litdeck.agents.runner import assembled, conduct
from litdeck.agents.server import Address, embedded_server
from litdeck.agents.team import Team
from litdeck.services.errors import BadInput, LitdeckError, WaitingAtGate
from litdeck.services.stages.run import Run
from litdeck.tests.reviewing import ScriptedUser, message_types


class Relay:
    """Stands between the agents and the server, and can cut the line or swallow what is sent."""

    def __init__(self, server):
        self.server = server
        self.writers = []
        self.swallowing = False

    async def __aenter__(self):
        self.listener = await asyncio.start_server(self.join, "127.0.0.1", 0)
        self.address = Address(host="127.0.0.1", port=self.listener.sockets[0].getsockname()[1])
        return self

    async def __aexit__(self, *_):
        self.cut()

    async def join(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(self.server.host, self.server.port)
        self.writers += [writer, far_writer]
        await asyncio.gather(self.copy(reader, far_writer), self.copy(far_reader, writer), return_exceptions=True)

    async def copy(self, reader, writer):
        while data := await reader.read(65536):
            if not self.swallowing:
                writer.write(data)
        writer.close()

    def cut(self):
        self.listener.close()
        for writer in self.writers:
            writer.transport.abort()


def team_for(bench, address):
    bench.start()
    return Team(Run(bench.folder, bench.settings, bench.workers, lambda event: None), address)


async def test_an_agents_failure_is_named_and_the_run_goes_on_from_that_step(bench, monkeypatch):
    async def broken(run):
        raise ZeroDivisionError("planted")

    with monkeypatch.context() as patch:
        patch.setattr("litdeck.agents.outliner.propose_outline", broken)
        with pytest.raises(LitdeckError, match="The Outliner agent failed: ZeroDivisionError: planted"):
            await bench.review()
    assert bench.folder.manifest.load().state == "failed"
    before = len(message_types(bench.folder))

    folder = await bench.resume()

    assert message_types(folder)[before:] == ["outline", "approval", "approved", "render", "inspect", "done"]


@pytest.mark.parametrize("gate", ["papers", "findings", "outline"])
async def test_a_moved_run_goes_on_from_the_gate_at_which_it_waits(bench, gate):
    async def leave(folder):
        raise WaitingAtGate("later")

    with pytest.raises(WaitingAtGate):
        await bench.review(papers=["drought"], user=ScriptedUser(**{gate: leave}))
    manifest = bench.folder.manifest.load()
    assert (manifest.state, manifest.gate) == ("waiting", gate)
    bench.path = bench.path.rename(bench.scratch / "moved here")
    user = ScriptedUser()

    folder = await bench.resume(user)

    assert user.asked[0] == gate
    assert [decision.gate for decision in folder.decisions.load()] == ["papers", "findings", "outline"]
    assert message_types(folder).count("acquire") == 1
    assert folder.pptx.exists()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("not JSON", "json invalid"),
        ('{"type": "tellHow"}', "union tag invalid"),
        ('{"type": "screen", "round": "soon", "sources_answering": 1}', "int parsing"),
        ('{"type": "approved", "gate": "papers"}', "no agent of this run sent it"),
    ],
)
async def test_a_malformed_or_forged_message_ends_the_run(bench, body, cause):
    async with embedded_server() as address:
        team = team_for(bench, address)
        async with assembled(team, ScriptedUser()) as members:
            message = Message(to=team.jids["verifier"], sender=team.jids["gateway"], body=body)
            message.prepare(members["gateway"].client).send()
            error = await asyncio.wait_for(asyncio.shield(team.outcome), 30)
    assert f"The Verifier agent received a malformed message: {cause}" in str(error)


async def test_a_lost_server_ends_the_run_even_at_a_gate(bench):
    async def cut(folder):
        relay.cut()
        await asyncio.Event().wait()

    bench.start()
    async with embedded_server() as server, Relay(server) as relay:
        with pytest.raises(LitdeckError, match="Lost the connection to the XMPP server"):
            await conduct(bench.folder, bench.settings, ScriptedUser(papers=cut), relay.address, bench.workers)
    assert (await bench.resume()).pptx.exists()


async def test_a_server_that_stops_delivering_ends_the_run(bench, monkeypatch):
    async def swallow(folder):
        monkeypatch.setattr("litdeck.agents.team.DELIVERY_SECONDS", 2)
        relay.swallowing = True
        return {}

    bench.start()
    async with embedded_server() as server, Relay(server) as relay:
        with pytest.raises(LitdeckError, match="did not deliver the message “approved” from Gateway to Verifier"):
            await conduct(bench.folder, bench.settings, ScriptedUser(papers=swallow), relay.address, bench.workers)


async def test_no_server_at_the_address_is_an_error(bench, closed_port):
    bench.start()
    with pytest.raises(LitdeckError, match=f"Could not log in to the XMPP server at 127.0.0.1:{closed_port}"):
        await conduct(bench.folder, bench.settings, ScriptedUser(), Address(host="127.0.0.1", port=closed_port), None)


async def test_a_second_process_on_the_same_run_is_refused(bench):
    bench.start()
    with bench.folder.locked(), pytest.raises(BadInput, match="Another litdeck"):
        await bench.resume()


async def test_two_runs_share_one_server_without_mixing(bench):
    folders = []
    for paper in ("drought", "sensor_network"):
        bench.start(papers=[paper])
        folders.append(bench.folder)
    async with embedded_server() as address:
        assert address.is_loopback
        await asyncio.gather(*(conduct(f, bench.settings, ScriptedUser(), address, bench.workers) for f in folders))
    assert [{claim.paper for claim in folder.claims.load()} for folder in folders] == [{"drought"}, {"sensor_network"}]


async def test_idle_agents_do_not_poll(bench, monkeypatch):
    wakings, wait = [], _Inbox.run
    monkeypatch.setattr(_Inbox, "run", lambda inbox: (wakings.append(inbox), wait(inbox))[1])
    async with embedded_server() as address, assembled(team_for(bench, address), ScriptedUser()) as members:
        await asyncio.sleep(1.5)
        assert len(wakings) == len(members)
        assert all(len(member.behaviours) == 1 for member in members.values())


@pytest.mark.parametrize("text", ["", "localhost:port", "a/b:1", "localhost:99999"])
def test_a_bad_address_is_bad_input(text):
    with pytest.raises(BadInput, match="HOST:PORT"):
        Address.parse(text)
