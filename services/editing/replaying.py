"""Bringing the draft up to date with the decisions. It asks no model: what one said is passed in."""

from collections.abc import Iterator, Mapping, Sequence

from ..runs.models import Decision
from ..writing.citations import Citations
from ..writing.models import Review
from .applying import Revision
from .drafting import Drafter
from .edits import Drop, Feedback
from .models import Draft, Interpretation, Reply, Support
from .requests import LONGEST_REQUEST, WHAT_WORKS, read_request
from .topics import all_claims

MOST_EDITS = 200  # in one decision


def unclear_feedback(decision: Decision) -> list[str]:
    """What the rules cannot read, and a model might."""
    texts = [edit.text for edit in decision.edits[:MOST_EDITS] if isinstance(edit, Feedback)]
    return [text for text in texts if 0 < len(text) <= LONGEST_REQUEST and read_request(text) is None]


def feedback_key(decision: int, text: str) -> str:
    return f"{decision}: {text}"


def _not_understood(text: str, interpretation: Interpretation | None) -> str:
    if len(text) > LONGEST_REQUEST:
        return f"Feedback may have {LONGEST_REQUEST:,} characters, and this has {len(text):,}."
    why = f"“{text}” was not understood."
    if interpretation:
        failure = interpretation.failure.rstrip(".")
        why += f" The model could not be used: {failure}." if failure else " The model found no edit that does it."
    return "\n".join([f"{why} These requests work:", *(f"  {example}" for example, _ in WHAT_WORKS)])


def _answer(drafter: Drafter, shown: Draft, decision: Decision, said: Mapping[str, Interpretation]) -> Draft:
    revision, interpreted = Revision(drafter, shown), False
    if not all(number.isdecimal() and len(number) < 7 for number in decision.drop):
        revision.refuse("Slides are dropped by their numbers.")
    elif decision.drop:
        revision.apply(Drop(slides=[int(number) for number in decision.drop]))
    if len(decision.edits) > MOST_EDITS:
        revision.refuse(f"One decision may hold {MOST_EDITS} edits. The later ones were left out.")
    for edit in decision.edits[:MOST_EDITS]:
        if not isinstance(edit, Feedback):
            revision.apply(edit)
            continue
        interpretation = said.get(feedback_key(shown.answered, edit.text))
        interpreted |= interpretation is not None
        meant = interpretation.edits if interpretation else read_request(edit.text) or []
        for each in meant:
            revision.apply(each)
        if not meant:
            revision.refuse(_not_understood(edit.text, interpretation))
    draft = revision.result()
    draft.needs_look |= interpreted
    return draft


def replay(
    review: Review,
    draft: Draft,
    decisions: Sequence[Decision],
    supports: Mapping[str, Support],
    interpretations: Mapping[str, Interpretation],
) -> Draft:
    """`decisions` are all that were made at the outline gate; those that `draft` has answered are passed over."""
    drafter = Drafter(review, supports)
    for decision in decisions[draft.answered :]:
        draft = _answer(drafter, draft, decision, interpretations)
    return draft


def _verdicts(review: Review, draft: Draft, supports: Mapping[str, Support]) -> Iterator[Reply]:
    citations, claims = Citations(review.papers), all_claims(review)
    for wording in draft.to_report:
        support = supports.get(wording.key, Support(reason="it was not checked"))
        if support.claims:
            cited = "; ".join(dict.fromkeys(citations.cite(claims[claim]) for claim in support.claims))
            yield Reply(kind="supported", text=f"Supported by {cited}: “{wording.text}”")
        else:
            yield Reply(kind="own_words", text=f"Marked as your own words ({support.reason}): “{wording.text}”")


def with_verdicts(review: Review, draft: Draft, supports: Mapping[str, Support]) -> Draft:
    """The draft with each wording cited or marked as the user's, and a reply that says which."""
    marked = Drafter(review, supports).draft(draft.history, draft.answered)
    marked.replies, marked.needs_look = [*draft.replies, *_verdicts(review, draft, supports)], draft.needs_look
    return marked
