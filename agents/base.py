"""The BDI agent on which the eight are built.

A message becomes a goal, and the agent's plans answer it with actions. An `@action` acts at once. A `@job` runs in
the background and returns the next goal. `.tell(Agent, Message)` sends a message.
"""

import inspect
import io
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import Any, TypeVar

import agentspeak
from spade_bdi.bdi import BDIAgent

from ..services.decoding import decoded
from ..services.errors import BadInput, LitdeckError
from ..services.runs.trace import append_trace
from .member import Member
from .messages import Body, body_of
from .plans import ChangedBelief, ChosenPlan, library_of, plan_errors, watch_beliefs, watch_choices
from .team import Team
from .terms import Atom, Fact, from_term

Action = TypeVar("Action", bound=Callable[..., None])
Job = TypeVar("Job", bound=Callable[..., Awaitable[Fact]])

_MOST_STEPS = 1_000_000  # for one goal; only a plan that loops gets there


def action(method: Action) -> Action:
    method.__dict__["in_plans"] = True
    return method


def job(method: Job) -> Job:
    method.__dict__["in_plans"] = True
    return method


class PlanAgent(BDIAgent, Member):
    def __init__(self, team: Team) -> None:
        self._library = library_of(self.role, team.run.settings.plans_dir)
        with plan_errors(self._library, BadInput):
            BDIAgent.__init__(self, *self.credentials(team), str(self._library), team=team)
        watch_choices(self.bdi_agent, self._trace_choice)
        watch_beliefs(self.bdi_agent, self.title, self._trace_belief)
        for belief in self.beliefs():
            self.bdi_agent.add_belief(belief.as_term(), {})

    def _load_asl(self) -> None:
        """spade-bdi's own fails on a file as Notepad saves it, and passes over a missing one."""
        if not self._library.is_file():
            raise LitdeckError(f"The plan library {self._library} is missing. Install litdeck again.")
        source = io.StringIO(decoded(self._library.read_bytes()), newline=None)
        source.name = str(self._library)
        self.bdi_agent: Any = self.bdi_env.build_agent(source, self.bdi_actions, name=self.role)

    def beliefs(self) -> Iterable[Fact]:
        """What the run folder says, so that a resumed agent believes what the stopped one did."""
        if self.run.manifest.gate:
            yield Fact("awaiting", Atom(self.run.manifest.gate))
        for gate in self.run.options.unasked:
            yield Fact("unasked", Atom(gate))
        if self.run.model:
            yield Fact("has_model")
        for source in self.run.options.sources:
            yield Fact("source", Atom(source))

    def add_custom_actions(self, actions: Any) -> None:
        for name, method in inspect.getmembers(type(self), lambda member: hasattr(member, "in_plans")):
            arity = len(inspect.signature(method).parameters) - 1
            actions.add(f".{name.removesuffix('_')}", arity, self._bind(getattr(self, name)))

    def _bind(self, method: Callable[..., Any]) -> Callable[[Any, Any, Any], Iterator[None]]:
        async def work(values: list[Any]) -> None:
            self.pursue(await method(*values))

        def perform(mind: Any, term: Any, intention: Any) -> Iterator[None]:
            values = [from_term(agentspeak.grounded(argument, intention.scope)) for argument in term.args]
            if inspect.iscoroutinefunction(method):
                self.team.start_job(self.title, work(values))
            else:
                method(*values)
            yield

        return perform

    @action
    def tell_(self, role: str, message: Fact | Atom) -> None:
        self.tell(role, body_of(message))

    @action
    def warn(self, text: str) -> None:
        self.run.warn(text)

    def receive(self, sender: str, body: Body) -> None:
        self.pursue(body.as_goal())

    def pursue(self, goal: Fact) -> None:
        """Adopt the goal and reason until nothing is left to do, so that an idle agent costs nothing."""
        if self.team.outcome.done():
            return
        adopt = agentspeak.Trigger.addition, agentspeak.GoalType.achievement
        with plan_errors(self._library):
            self.bdi_agent.call(*adopt, goal.as_term(), agentspeak.runtime.Intention())
            if all(self.bdi_agent.step() for _ in range(_MOST_STEPS)):
                raise LitdeckError(f"The plans for {goal.name} in {self._library.name} go round in a loop.")

    def _trace_belief(self, change: ChangedBelief) -> None:
        append_trace(self.run.folder.trace, "belief", self.title, self.title, change)

    def _trace_choice(self, choice: ChosenPlan) -> None:
        append_trace(self.run.folder.trace, "plan", self.title, self.title, choice)
