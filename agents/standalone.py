"""One run in a process of its own, with the server and the workers that it needs."""

import tempfile
from pathlib import Path

from ..config import Settings
from ..services.cluster import workers_for
from ..services.errors import WaitingAtGate
from ..services.runs.folder import RunFolder
from ..services.runs.library import create_run
from ..services.runs.models import Decision, Gate, RunOptions
from ..services.stages.events import RunEvent
from ..services.stages.run import Run
from ..services.workers import Workers
from .gateway import User
from .runner import AGENTS, assembled, conduct
from .server import xmpp_server
from .team import Team


async def conduct_alone(folder: RunFolder, settings: Settings, user: User) -> None:
    with workers_for(settings) as workers:
        async with xmpp_server(settings.xmpp) as address:
            await conduct(folder, settings, user, address, workers, retry_at_gate=True)


class _Nobody:
    def notify(self, event: RunEvent) -> None:
        pass

    async def decide(self, gate: Gate, folder: RunFolder) -> Decision:
        raise WaitingAtGate(f"Nobody is there to answer at the {gate} gate.")


async def try_agents(settings: Settings, workers: Workers) -> str:
    """Load every plan library and log every agent in, on a run that is thrown away."""
    options = RunOptions(max_papers=1, slides=settings.slides, embedding_model=settings.embedding_model)
    with tempfile.TemporaryDirectory() as scratch:
        run = Run(create_run(Path(scratch), "checkup", options), settings, workers, _Nobody().notify)
        async with xmpp_server(settings.xmpp) as address, assembled(Team(run, address), _Nobody()):
            return f"{len(AGENTS)} agents loaded their plans and logged in at {address}"
