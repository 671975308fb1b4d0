"""Edits that plan the deck anew: its length, and the room that a subject gets."""

from ..deck.models import Outline
from ..errors import BadInput
from ..text import counted
from ..writing.citations import Citations
from .drafting import Drafter
from .edits import Resize
from .models import Wishes
from .topics import papers_on

FEWEST_SLIDES, MOST_SLIDES = 3, 200
_STEP = 5  # "shorter" and "longer" go by a fifth
_MOST_PER_PAPER = 8
_TRIES = 4
_MORE = 2  # slides for a subject


def _keys(outline: Outline) -> set[str]:
    return {slide.key for slide in outline.slides}


def _nearest(drafter: Drafter, wishes: Wishes, target: int) -> Wishes:
    """The planner knows nothing of dropped slides, and meets a length only roughly, so its number is searched for."""

    def miss(tried: Wishes) -> int:
        return len(drafter.outline(tried).slides) - target

    if wishes.slides_per_paper:
        tries = [wishes.model_copy(update={"slides_per_paper": count + 1}) for count in range(_MOST_PER_PAPER)]
    else:
        tries = [wishes.model_copy(update={"slides": target})]
        while len(tries) < _TRIES and (missed := miss(tries[-1])):
            tries.append(wishes.model_copy(update={"slides": min(max(tries[-1].slides - missed, 1), MOST_SLIDES)}))
    return min(tries, key=lambda tried: abs(miss(tried)))


def resize(edit: Resize, drafter: Drafter, wishes: Wishes) -> tuple[Wishes, str]:
    before = drafter.outline(wishes)
    count, shown = len(before.slides), wishes
    wishes = wishes.model_copy(update={"held_back": []})
    if isinstance(edit.to, int):
        target = edit.to
        if not FEWEST_SLIDES <= target <= MOST_SLIDES:
            raise BadInput(f"A deck may have from {FEWEST_SLIDES} to {MOST_SLIDES} slides.")
        new = _nearest(drafter, wishes, target)
    else:
        sign = -1 if edit.to == "shorter" else 1
        target = min(max(count + sign * abs(edit.by or max(count // _STEP, 2)), FEWEST_SLIDES), MOST_SLIDES)
        if wishes.slides_per_paper and not edit.by:
            new = wishes.model_copy(update={"slides_per_paper": max(wishes.slides_per_paper + sign, 1)})
        else:
            new = _nearest(drafter, wishes, target)
    after = drafter.outline(new)
    if target == count and edit.to == count:
        return shown, f"The deck has {count} slides already."
    if (len(after.slides) - count) * (target - count) <= 0:
        if target > count:
            raise BadInput(f"The checked claims fill no more than these {count} slides.")
        raise BadInput(f"The deck cannot be planned in fewer than these {count} slides. Drop some by number.")
    near = f", the nearest to {target}" if edit.to == target != len(after.slides) else ""
    said = f"The deck now has {counted(len(after.slides), 'slide')}{near}."
    if lost := len((_keys(before) - _keys(after)) & wishes.changed.keys()):
        said += f" That leaves out {counted(lost, 'slide')} that you edited; your edits return with a longer deck."
    return new, said


def give_more_room(topic: str, drafter: Drafter, wishes: Wishes) -> tuple[Wishes, str]:
    review = drafter.review(wishes)
    papers = papers_on(topic, review)
    if not papers:
        raise BadInput(f"No paper here speaks of “{topic}”. Try a theme's name, an author or a word from a title.")
    if wishes.slides_per_paper:
        raise BadInput("A journal-club deck gives every paper the same room. Try “longer”, then drop what you like.")
    names = ", ".join(map(Citations(review.papers).name, papers))

    def on_topic(outline: Outline) -> set[str]:
        return {slide.key for slide in outline.slides if slide.kind == "finding" and set(slide.papers) & set(papers)}

    before = drafter.outline(wishes)
    focused = wishes.model_copy(update={"focus": list(dict.fromkeys([*papers, *wishes.focus]))})
    # The planner may spend new slides elsewhere: plan ever longer decks, and take from them only what was asked for.
    for extra in (_MORE, 4 * _MORE, MOST_SLIDES):
        new = focused.model_copy(update={"slides": min(wishes.slides + extra, MOST_SLIDES), "held_back": []})
        planned = drafter.outline(new)
        gained = [slide.key for slide in planned.slides if slide.key in on_topic(planned) - on_topic(before)][:_MORE]
        if gained:
            new.held_back = sorted(_keys(planned) - _keys(before) - set(gained))
            return new, f"{counted(len(gained), 'more slide')} on “{topic}”, which is in {names}."
    raise BadInput(f"The checked claims on “{topic}”, from {names}, fill no more slides.")
