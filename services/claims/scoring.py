"""How well a sentence serves as each kind of claim, judged by where it stands and how it is worded.

A score of SURE or more is claimed with no one to judge it; a lower one is only offered.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..evidence.parts import Part
from ..evidence.sentences import Sentence
from . import cues
from .fitness import cites
from .models import ClaimKind

SURE = 4.0

_FINDING_PLACES: dict[Part, float] = {
    "abstract": 3.0,
    "conclusion": 2.0,
    "results": 0.5,
    "discussion": 0.7,
    "introduction": 0.3,
    "methods": 0.0,
}
_METHOD_PLACES: dict[Part, float] = {"abstract": 3.0, "introduction": 0.8, "conclusion": 0.8, "methods": 0.5}
_LIMITS_HEADING = cues.cue(r"limitation|weakness|threats to")
_PLANS_HEADING = cues.cue(r"future|outlook")


@dataclass(frozen=True)
class Placed:
    """A sentence, and what its surroundings say of it."""

    sentence: Sentence
    own: bool  # it speaks as the authors, or names what they made
    background: bool  # it stands before the abstract or introduction turns to the paper's own work
    among_limits: bool  # its paragraph has announced limitations
    after_lead: int | None  # in an abstract, how many sentences after the one that first says what was made or done
    verdict: bool  # it opens the conclusion of a structured abstract

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.sentence.text))


def _aim(it: Placed) -> float:
    part, label = it.sentence.part, it.sentence.abstract_part
    if part not in ("abstract", "introduction") or label in ("results", "conclusion") or it.has(cues.REPORTS):
        return 0
    place = 2.0 if part == "abstract" else 0.5
    if it.has(cues.STATES_AIM):
        return place + 4 + it.has(cues.THIS_PAPER)
    if (label == "introduction" and it.own) or (part == "abstract" and it.has(cues.BARE_PURPOSE)):
        return place + 4
    if it.has(cues.INQUIRES) and not it.has(cues.PROPOSES) and label != "methods":
        opening = it.has(cues.THIS_PAPER) or label == "related_work" or "whether" in it.sentence.text
        return place + 1 + 2.6 * opening
    if it.background and part == "abstract" and not it.own:
        return place + 2.5 * it.has(cues.PROBLEM) + it.has(cues.CONTRAST)
    if part == "introduction" and not it.own and it.has(cues.PROBLEM) and it.background and not it.has(cues.HOPES):
        return 3.2 + it.has(cues.CONTRAST) - 0.2 * cites(it.sentence.text) - 2 * it.has(cues.COUNTS_FAULTS)
    return 0


def _method(it: Placed) -> float:
    part, label = it.sentence.part, it.sentence.abstract_part
    if part not in _METHOD_PLACES or label in ("results", "conclusion") or it.background:
        return 0
    if not it.own and (part == "introduction" or label in ("related_work", "introduction") or cites(it.sentence.text)):
        return 0
    proposes = it.has(cues.PROPOSES) and (it.own or part != "methods")
    acts = it.has(cues.USES) or label == "methods" or (part == "abstract" and it.has(cues.WE_ACTED))
    wording = max(3.0 * proposes, 3.0 * it.has(cues.DESIGN), 1.5 * acts)
    if it.after_lead == 0:
        wording = max(wording, 2.0) + 1.2
    elif it.after_lead == 1 and (it.own or it.has(cues.DESCRIBES)) and not it.has(cues.REPORTS):
        wording = max(wording, 1.2)
    if not wording and not (part == "abstract" and it.own):
        return 0
    detail = 0.5 * it.has(cues.NOVEL) + 0.5 * it.has(cues.MEANS) + it.has(cues.SAMPLE)
    result = 1.5 * it.has(cues.REPORTS) + (it.has(cues.OUTCOME) and it.has(cues.COMPARES)) * (0.5 if proposes else 2)
    aside = 1.5 * it.has(cues.STATES_AIM) + 3 * it.has(cues.PLANS) + 1.5 * (part != "abstract" and it.has(cues.TESTING))
    return _METHOD_PLACES[part] + wording + detail - result - aside - it.has(cues.SECONDARY)


def _finding(it: Placed) -> float:
    part, label = it.sentence.part, it.sentence.abstract_part
    if part not in _FINDING_PLACES or it.background or label in ("introduction", "related_work", "methods"):
        return 0
    if part in ("introduction", "methods") and not it.own:
        return 0
    reports, outcome, compares = it.has(cues.REPORTS), it.has(cues.OUTCOME), it.has(cues.COMPARES)
    labelled = label in ("results", "conclusion")
    # No list holds every field's verbs: what happened, told after the method or with a number, is a result.
    if ((it.after_lead and not it.own) or (part == "results" and it.has(cues.QUANTITY))) and it.has(cues.HAPPENED):
        outcome |= not any(map(it.has, (cues.WAS_DONE, cues.DESCRIBES, cues.PRESENT_TENSE, cues.WE_ACTED)))
    if not (reports or outcome or compares or labelled or (part == "abstract" and it.has(cues.QUANTITY))):
        return 0
    if part in ("introduction", "methods") and not (reports or (outcome and compares)):
        return 0
    if cites(it.sentence.text) and not it.own and not (part == "results" and (reports or (outcome and compares))):
        return 0
    wording = 1.2 * reports + 1.2 * outcome + 0.8 * compares + 0.8 * it.has(cues.QUANTITY) + 0.4 * it.own
    tells_result = reports or (outcome and compares)
    doing = it.has(cues.PROPOSES) and not reports
    doing |= not tells_result and any(map(it.has, (cues.INQUIRES, cues.USES, cues.WE_DID)))
    doubts = (
        it.has(cues.SECONDARY)
        + 0.9 * it.has(cues.ADDS)
        - 0.5 * (part == "abstract" and outcome and "%" in it.sentence.text)
        - 0.8 * (part == "abstract" and it.has(cues.CONCLUDES))
        + 2 * doing
        + 1.5 * it.has(cues.HOPES)
        + 3 * it.has(cues.PLANS)
        + 3 * it.has(cues.STATES_AIM)
    )
    return _FINDING_PLACES[part] + wording + labelled + 0.6 * (label == "conclusion" and outcome) + it.verdict - doubts


def _limit(it: Placed) -> float:
    part = it.sentence.part
    if it.background or part in ("related_work", "introduction"):
        return 0
    under_heading = it.among_limits or bool(_LIMITS_HEADING.search(it.sentence.section))
    closing = part in ("discussion", "conclusion", "abstract")
    names, admits = it.has(cues.NAMES_LIMIT), it.has(cues.ADMITS)
    if not (names or admits or (under_heading and it.has(cues.SHORTFALL))):
        return 0
    if it.has(cues.EMPTY_LIMIT) or it.has(cues.WEIGHS_UP):
        return 0
    wording = names * (2 + (it.own or it.has(cues.SHORTFALL))) + 2 * admits + 0.5 * it.has(cues.SHORTFALL)
    wording += admits * (part == "discussion")
    place = (2 if "strength" in it.sentence.section.casefold() else 3) * under_heading + closing
    return wording + place - 2 * it.has(cues.PLANS) - 2 * (cites(it.sentence.text) and not it.own)


def _future_work(it: Placed) -> float:
    part = it.sentence.part
    if it.background or part in ("related_work", "introduction") or not it.has(cues.LOOKS_AHEAD):
        return 0
    under_heading = bool(_PLANS_HEADING.search(it.sentence.section))
    if not it.has(cues.PLANS) and not (under_heading and it.has(cues.HOPES)):
        return 0
    closing = part in ("discussion", "conclusion", "abstract")
    return 1.5 + 2 * it.has(cues.PLANS) + 1.5 * closing + 0.5 * under_heading - 3 * it.has(cues.EMPTY_PLAN)


SCORERS: dict[ClaimKind, Callable[[Placed], float]] = {
    "aim": _aim,
    "method": _method,
    "finding": _finding,
    "limit": _limit,
    "future_work": _future_work,
}
