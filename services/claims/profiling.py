"""A study's design, and its data or population with their size: the paper's own phrases, or nothing."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..checking.edits import tidy
from ..checking.pages import quote_is_in
from ..evidence.sentences import split_document
from ..reading.models import Document
from ..sources.models import Paper
from . import cues, fitness
from .models import Claim, Detail, Profile
from .placing import place
from .scoring import Placed

_TRAIT = (
    r"(?:randomi[sz]ed|non-?randomi[sz]ed|controlled|(?:double|single|triple|assessor|observer)[- ](?:blind|mask)\w*"
    r"|(?:placebo|sham|active)[- ]controlled|open[- ]label|cross-?over|parallel(?:[- ](?:group|arm))?|cluster"
    r"|(?:multi|single|two)[- ]?cent(?:er|re)|(?:pro|retro)spective|longitudinal|cross-sectional|observational"
    r"|case-control|cohort|quasi-experimental|qualitative|mixed[- ]methods?|ethnographic|pragmatic|phase [IV1-4]{1,3})"
)
_DESIGNS = [  # the most telling first
    cues.cue(rf"\b(?:{_TRAIT}(?:,? and |, |[ -])){{1,7}}(?:[\w-]+ ){{0,2}}?(?:trial|study|design|survey|experiment)\b"),
    cues.cue(r"\b(?:systematic|scoping) review(?: and meta-analysis)?|\bmeta-analysis"),
    cues.cue(r"\brandomly (?:assigned|allocated|divided)\b|\b(?:were|was|we) randomi[sz]ed\b"),
    cues.cue(
        r"\b(?:field|laboratory|natural|online A/B) (?:experiments?|measurements|trials?|study)\b|\bcase stud(?:y|ies)"
        r"|\b(?:semi-structured|in-depth) interviews|\bfocus groups|\b(?:online|postal|household) survey"
        r"|\bdifference-in-differences|\bregression discontinuity|\bfinite[- ]element (?:analysis|model)"
        r"|\b(?:computational|life[- ]cycle|cost-\w+) (?:analysis|assessment)|\b(?:\w+ )?satellite images"
        r"|(?:(?<=\ba )|(?<=\ban ))(?:[\w-]+ ){0,2}simulation\b|\b(?:numerical|computer|Monte Carlo) simulations?"
        r"|\b(?:evaluation )?benchmark(?: suite)?(?= (?:of|for)\b)|\b(?:experimental|empirical|systematic) evaluation"
    ),
]
_COUNT = (
    r"(?:(?:more than|over|about|nearly|approximately) )?"
    r"(?:\d{1,3}(?:[, ]\d{3})+|\d{1,7}(?:\.\d+(?= [mb]illion))?"
    r"|(?:(?:one|two|three|four|five|six|seven|eight|nine) hundred(?: and)?[ -]?)?"
    r"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?"
    r"|\w{3,5}teen|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
    r"|(?:one|two|three|four|five|six|seven|eight|nine) hundred)(?: (?:thousand|million|billion))?"
)
_PEOPLE = (
    r"patients|participants|subjects|adults|women|men|children|infants|neonates|adolescents|students|pupils|learners"
    r"|volunteers|respondents|individuals|people|workers|employees|nurses|teachers|smokers|mothers|males|females"
)
_THINGS = (
    r"households|families|schools|firms|companies|hospitals|countries|cities|villages|farms|sites|plots|streets"
    r"|buildings|mice|rats|animals|eyes|specimens|samples|sensors|stations|segments|layouts|events|seasons|interviews"
    r"|trials|studies|articles|data ?sets|tasks|games|documents|images|records|projects"
)
_BETWEEN = r"(?:(?!(?:of|in|and|or|to|for|the|with|per|on|at|by|from|years?|months?|weeks?|days?)\b)[\w-]+ ){0,3}?"
_SIZES = [
    cues.cue(rf"(?<![\w.,=/–-])(?<!= ){_COUNT} {_BETWEEN}(?:{units})\b(?! (?:per|each|in each)\b)")
    for units in (_PEOPLE, _THINGS)
]
_A_PART = cues.cue(r"(?:\b(?:of|only|other|remaining|first|last|least|each|and|to|top|type|phase)|\(|,) ?$")
_WHOLE_OF = cues.cue(
    r"\b(?:total|sample|cohort|data|selection|set|suite|series|study|trial|survey|simulation|\w+ure) of $"
)
_GATHERS = cues.cue(
    r"\b(?:enrol|recruit|randomi[sz]|randomly|includ|participat|assign|allocat|survey|interview|analy[sz]|evaluat"
    r"|appl[yi]|collect|stud(?:y|ied)|follow|install|measur|combin|us(?:e|ing)|ran\b|conduct|test|underwent|leverag)"
)
_SUBSET = cues.cue(
    r"\b(?:screened|excluded|withdr[ae]w\w*|dropped|lost to|died|completed|eligib\w+|required|needed|power|each group"
    r"|per group|(?:group|arm) (?:included|comprised|had)|invited|approached|respectively)\b"
)


def profile_of(paper: Paper, document: Document) -> Profile:
    placed = place(split_document(document), paper.title)
    own = [it for it in placed if it.sentence.part in ("abstract", "methods") and _describes_study(it)]
    abstract = [it for it in own if it.sentence.part == "abstract"]
    # In the body, numbers of things are mostly settings, so only people are taken from there.
    body = [it for it in own if it.sentence.part == "methods" and not fitness.cites(it.sentence.text)]
    stated = [it for it in body if it.own or it.has(cues.WAS_DONE)]
    designs = [(_DESIGNS[0], abstract), (_DESIGNS[0], stated), *((design, abstract) for design in _DESIGNS[1:])]
    sizes = [(_SIZES[0], abstract), (_SIZES[1], abstract), (_SIZES[0], [it for it in body if it.has(cues.DESIGN)])]
    return Profile(
        paper=paper.id,
        design=next(_details(paper, document, "design", designs, lambda _: True), None),
        data=next(_details(paper, document, "data", sizes, _is_whole_sample), None),
    )


def _describes_study(it: Placed) -> bool:
    text = it.sentence.text
    return not (it.background or fitness.tells_of_others(text) or it.has(cues.PLANS) or it.has(cues.WEIGHS_UP))


def _is_whole_sample(found: re.Match[str]) -> bool:
    """Not an arm, a share or those who were only screened."""
    text, before = found.string, found.string[: found.start()]
    counts = sum(other[0].split()[-1] == found[0].split()[-1] for other in found.re.finditer(text))
    return (
        counts == 1
        and bool(_GATHERS.search(text))
        and not _SUBSET.search(text)
        and not re.match(r"(?:one|two|three) (?!hundred)", found[0], re.IGNORECASE)
        and (not _A_PART.search(before) or bool(_WHOLE_OF.search(before)) or before.endswith(", "))
    )


def _details(
    paper: Paper,
    document: Document,
    name: str,
    searches: Sequence[tuple[re.Pattern[str], Sequence[Placed]]],
    accept: Callable[[re.Match[str]], bool],
) -> Iterator[Detail]:
    for pattern, placed in searches:
        for sentence in (it.sentence for it in placed):
            found = pattern.search(sentence.text)
            if found and accept(found) and quote_is_in(document, sentence.text, sentence.page):
                source = Claim(
                    id=f"{paper.id}-{name}",
                    paper=paper.id,
                    kind="method",
                    text=tidy(sentence.text),
                    quote=sentence.text,
                    page=sentence.page,
                    section=sentence.section,
                )
                yield Detail(text=found[0], source=source)
