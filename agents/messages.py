"""The typed messages. A message's type is the goal that it gives its receiver, and its fields are the arguments."""

from typing import Annotated, ClassVar, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from ..services.deck.models import Remedy
from ..services.runs.models import Gate, Stage
from ..services.stages.endings import Ending
from .terms import Atom, Fact

AsAtom = AfterValidator(Atom)
Count = Annotated[int, Field(ge=0)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: str

    stage: ClassVar[Stage | None] = None  # the stage that this message starts
    resumable: ClassVar[bool] = False  # all that went before is in the folder, so a run can go on from here

    def as_goal(self) -> Fact:
        return Fact(self.type, *(value for name, value in self if name != "type"))


class Question(Body):
    type: Literal["question"] = "question"
    stage, resumable = "understand", True


class Search(Body):
    type: Literal["search"] = "search"
    round: Count
    stage, resumable = "search", True


class ReadOwn(Body):
    type: Literal["read_own"] = "read_own"


class OwnRead(Body):
    type: Literal["own_read"] = "own_read"
    readable: Count


class Screen(Body):
    type: Literal["screen"] = "screen"
    round: Count
    sources_answering: Count
    stage, resumable = "screen", True


class Refine(Body):
    type: Literal["refine"] = "refine"
    round: Count
    relevant: Count
    stage, resumable = "search", True


class Follow(Body):
    """Asks for a step along the citations."""

    type: Literal["follow"] = "follow"
    round: Count
    stage, resumable = "search", True


class CatchUp(Body):
    """Asks a resumed run to try again what failed in its search."""

    type: Literal["catch_up"] = "catch_up"
    stage, resumable = "search", True


class SearchOver(Body):
    type: Literal["search_over"] = "search_over"
    resumable = True


class Approval(Body):
    """Asks the user."""

    type: Literal["approval"] = "approval"
    gate: Annotated[Gate, AsAtom]
    resumable = True


class Approved(Body):
    type: Literal["approved"] = "approved"
    gate: Annotated[Gate, AsAtom]
    resumable = True


class Changed(Body):
    """The user has changed the papers or the findings, and wants to see them again."""

    type: Literal["changed"] = "changed"
    gate: Annotated[Gate, AsAtom]
    resumable = True


class TakeIn(Body):
    """The way back from any later stage: gather the files, DOIs and search of the intake in hand."""

    type: Literal["take_in"] = "take_in"
    stage, resumable = "search", True


class Admit(Body):
    """Asks for what an intake brought to be screened."""

    type: Literal["admit"] = "admit"
    stage, resumable = "screen", True


class Acquire(Body):
    type: Literal["acquire"] = "acquire"
    stage, resumable = "read", True


class Summarize(Body):
    type: Literal["summarize"] = "summarize"
    stage, resumable = "claims", True


class Check(Body):
    type: Literal["check"] = "check"
    paper: str


class Checked(Body):
    type: Literal["checked"] = "checked"
    paper: str
    passed: Count
    dropped: Count


class CheckWordings(Body):
    type: Literal["check_wordings"] = "check_wordings"


class WordingsChecked(Body):
    type: Literal["wordings_checked"] = "wordings_checked"
    unsupported: Count


class Critique(Body):
    """Asks for the faults of the synthesis as it stands."""

    type: Literal["critique"] = "critique"
    round: Count


class Critiqued(Body):
    type: Literal["critiqued"] = "critiqued"
    round: Count
    faults: Count


class Revise(Body):
    """The user has changed the outline, and wants to see it again."""

    type: Literal["revise"] = "revise"
    stage, resumable = "outline", True


class CheckEdits(Body):
    type: Literal["check_edits"] = "check_edits"


class EditsChecked(Body):
    type: Literal["edits_checked"] = "edits_checked"
    unsupported: Count


class Outline(Body):
    type: Literal["outline"] = "outline"
    stage, resumable = "outline", True


class Render(Body):
    type: Literal["render"] = "render"
    stage, resumable = "deck", True


class Inspect(Body):
    type: Literal["inspect"] = "inspect"
    round: Count


class Repair(Body):
    type: Literal["repair"] = "repair"
    round: Count
    remedies: list[Annotated[Remedy, AsAtom]]


class Done(Body):
    type: Literal["done"] = "done"


class Ended(Body):
    """There will be no review."""

    type: Literal["ended"] = "ended"
    why: Annotated[Ending, AsAtom]


class Inquiry(Body):
    """A request to a finished review. Its text stays with the consultation."""

    type: Literal["inquiry"] = "inquiry"


class FindPassages(Body):
    type: Literal["find_passages"] = "find_passages"


class Pursue(Body):
    """Asks for the sub-questions from this one on to be pursued."""

    type: Literal["pursue"] = "pursue"
    part: Count
    parts: Count


class FetchMissing(Body):
    type: Literal["fetch_missing"] = "fetch_missing"
    part: Count
    parts: Count


class Digest(Body):
    """Asks for a paper to be summarised, or for two to be compared."""

    type: Literal["digest"] = "digest"
    tool: Annotated[Literal["summarise", "compare"], AsAtom]
    part: Count
    parts: Count


class Chart(Body):
    type: Literal["chart"] = "chart"
    use: Annotated[Literal["plan", "trace", "gaps"], AsAtom]


class CheckReply(Body):
    type: Literal["check_reply"] = "check_reply"
    what: Annotated[Literal["quotes", "wording", "map"], AsAtom]


class QuotesChecked(Body):
    type: Literal["quotes_checked"] = "quotes_checked"
    passed: Count


class AnswerChecked(Body):
    type: Literal["answer_checked"] = "answer_checked"
    passed: Count
    failed: Count


class Replied(Body):
    type: Literal["replied"] = "replied"


AnyBody = (
    Question | Search | ReadOwn | OwnRead | Screen | Refine | Follow | SearchOver | Approval | Approved
    | Acquire | Summarize | Check | Checked | Critique | Critiqued | Revise | CheckEdits | EditsChecked
    | Changed | TakeIn | Admit | CheckWordings | WordingsChecked
    | Outline | Render | Inspect | Repair | Done | Ended
    | Inquiry | FindPassages | Pursue | FetchMissing | Digest | Chart | CheckReply | QuotesChecked | AnswerChecked
    | Replied | CatchUp
)  # fmt: skip

BODIES: TypeAdapter[AnyBody] = TypeAdapter(Annotated[AnyBody, Field(discriminator="type")])
_BY_TYPE: dict[str, type[Body]] = {body.model_fields["type"].default: body for body in get_args(AnyBody)}


def body_of(goal: Fact | Atom) -> Body:
    """The message that a plan means by a term such as `search(2)`."""
    name, values = (goal.name, goal.values) if isinstance(goal, Fact) else (str(goal), ())
    if name not in _BY_TYPE:
        raise ValueError(f"there is no message called {name}")
    fields = [field for field in _BY_TYPE[name].model_fields if field != "type"]
    if len(fields) != len(values):
        raise ValueError(f"the message {name} takes {len(fields)} arguments, not {len(values)}")
    return _BY_TYPE[name].model_validate(dict(zip(fields, values, strict=True)))
