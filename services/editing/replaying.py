"""Bringing the draft up to date with the decisions. It asks no model: what one said is passed in."""

from collections.abc import Iterator, Mapping, Sequence

from ..runs.models import Decision
from ..writing.citations import Citations
from ..writing.models import Review
from .applying import Revision
from .drafting import Drafter
from .edits import Drop, Feedback, Weigh
from .models import Draft, Interpretation, Reply, Support
from .requests import LONGEST_REQUEST, WHAT_WORKS, read_request
from .themes import edited_review
from .topics import all_claims, papers_on, slides_on

MOST_EDITS = 200  # in one decision


def _obstacle(text: str, draft: Draft, review: Review) -> str | None:
    """Why the rules cannot follow it. "Less jargon" reads like "less on X", but no paper or slide is about jargon."""
    if len(text) > LONGEST_REQUEST:
        return f"Feedback may have {LONGEST_REQUEST:,} characters, and this has {len(text):,}."
    if (meant := read_request(text)) is None:
        return f"“{text}” was not understood."
    for edit in (edit for edit in meant if isinstance(edit, Weigh)):
        on_slides = edit.room != "more" and slides_on(edit.topic, draft.outline.slides, review)
        if not on_slides and not papers_on(edit.topic, review):
            return f"Nothing here is about “{edit.topic}”."
    return None


def unclear_feedback(decision: Decision, draft: Draft, review: Review) -> list[str]:
    """What the rules cannot follow, and a model might. `review` is the unedited one."""
    texts = [edit.text for edit in decision.edits[:MOST_EDITS] if isinstance(edit, Feedback)]
    edited = edited_review(review, draft.wishes, {})
    return [text for text in texts if 0 < len(text) <= LONGEST_REQUEST and _obstacle(text, draft, edited)]


def feedback_key(decision: int, text: str) -> str:
    return f"{decision}: {text}"


def _with_what_works(why: str, interpretation: Interpretation | None) -> str:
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
        if interpretation and interpretation.edits:
            interpreted = True
            for change in interpretation.edits:
                revision.apply(change)
        elif obstacle := _obstacle(edit.text, shown, drafter.review(shown.wishes)):
            revision.refuse(_with_what_works(obstacle, interpretation))
        else:
            for meant in read_request(edit.text) or []:
                revision.apply(meant)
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
    drafter = Drafter(review, supports, draft.plan)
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
    marked = Drafter(review, supports, draft.plan).draft(draft.history, draft.answered)
    marked.replies, marked.needs_look = [*draft.replies, *_verdicts(review, draft, supports)], draft.needs_look
    return marked
