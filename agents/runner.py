"""Starting a run's agents, seeing the run through, and stopping them whatever happens."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from ..config import Settings
from ..services.caching.upkeep import keep_within_limit
from ..services.errors import LitdeckError, NoEvidence, WaitingAtGate
from ..services.runs.folder import LOCK_PATIENCE, RunFolder
from ..services.runs.library import require_known_format
from ..services.stages.run import Run
from ..services.workers import Workers
from .acquisition import Acquisition
from .gateway import Gateway, User
from .member import Member
from .messages import BODIES, Question
from .outliner import Outliner
from .query_understanding import QueryUnderstanding
from .renderer import Renderer
from .resuming import prepare_resumption
from .retrieval import Retrieval
from .server import Address
from .summarizer import Summarizer
from .team import Team
from .validator import Validator
from .verifier import Verifier

AGENTS = (QueryUnderstanding, Retrieval, Verifier, Acquisition, Summarizer, Outliner, Renderer, Validator)


async def conduct(
    folder: RunFolder, settings: Settings, user: User, address: Address, workers: Workers, retry_at_gate: bool = False
) -> None:
    """Take a new or a stopped run to its end. Raises a LitdeckError that says why, if that is not a review.

    `retry_at_gate` is for a user who will see a waiting gate afresh, and holds no answer to what it showed before.
    """
    require_known_format(folder.path)
    with folder.locked(LOCK_PATIENCE):
        run = Run(folder, settings, workers, user.notify)
        if (stopped := run.manifest.state) == "done":
            return
        folder.tidy()
        run.set_state("running")
        try:
            await prepare_resumption(run, stopped, retry_at_gate)
            await _see_through(Team(run, address), user)
        except BaseException as error:
            with contextlib.suppress(OSError):  # a full disk must not hide the cause
                _record_ending(run, error)
            raise
        else:
            run.enter(None)
            run.set_state("done")
        finally:
            await asyncio.to_thread(keep_within_limit, settings)


def _record_ending(run: Run, error: BaseException) -> None:
    run.enter(None)
    if isinstance(error, NoEvidence):
        run.set_state("no_evidence", str(error).replace(str(run.folder.path), "."))
    elif isinstance(error, WaitingAtGate) or run.manifest.state == "waiting":
        run.set_state("waiting")
    else:
        cause = str(error) if isinstance(error, LitdeckError | OSError) else "It was interrupted."
        run.set_state("failed", cause.replace(str(run.folder.path), run.folder.path.name))


async def _see_through(team: Team, user: User) -> None:
    if team.run.model:
        await team.run.model.verify()
    async with assembled(team, user) as members:
        if handoff := team.run.manifest.handoff:
            body = BODIES.validate_python(handoff.message)
            members[handoff.sender].tell(handoff.to, body)
        else:
            members[Gateway.role].tell(QueryUnderstanding.role, Question())
        watchdog = asyncio.create_task(team.watch())
        try:
            if error := await asyncio.shield(team.outcome):
                raise error
        finally:
            watchdog.cancel()


@contextlib.asynccontextmanager
async def assembled(team: Team, user: User) -> AsyncIterator[dict[str, Member]]:
    """All nine, logged in before any speaks: a message to an absent agent would be lost."""
    for chatty in ("slixmpp", "spade"):
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
    members: list[Member] = [Gateway(team, user), *(agent(team) for agent in AGENTS)]
    try:
        for outcome in await asyncio.gather(*(member.join() for member in members), return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
        yield {member.role: member for member in members}
    finally:
        team.end()
        await team.cancel_jobs()
        await asyncio.gather(*(member.leave() for member in members), return_exceptions=True)
