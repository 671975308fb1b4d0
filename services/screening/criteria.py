"""The user's criteria in words, as far as wording can settle them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import BadInput
from ..questions.models import Understanding
from ..sources.models import Paper
from ..text import STOPWORDS, one_line, stem, words
from .ledger import Assessment

MOST_CRITERIA, LONGEST_CRITERION = 20, 500

_BARRED, _DOUBTED = 0.25, 0.7  # what is left of the score

# Words with which people phrase a criterion, and which its papers need not use.
_FILLER = frozenset(
    stem(word)
    for word in """study paper article research publication work record trial experiment model include exclude involve
    use based focus conducted report population participant subject patient people design type""".split()  # noqa: SIM905
)
# The kinds of study that criteria often name, with the words by which such a study gives itself away.
_SIGNS = {
    "animal animals": r"animals?|mice|mouse|murine|rats?|rodents?|rabbits?|dogs|canine|pigs|porcine|swine|sheep|"
    r"monkeys?|macaques?|primates|zebrafish|hamsters?",
    "child children paediatric pediatric": r"child(?:ren|hood)?|pa?ediatrics?|infants?|neonat\w+|newborns?|toddlers?",
    "adolescent teenager youth": r"adolescen\w+|teen\w*|youths?",
    "adult": r"adults?|men|women|elderly|older",
    "elderly older": r"elderly|older|geriatric|seniors",
    "human": r"humans?|patients|participants|volunteers|men|women|adults|children|people",
    "rct rcts randomised randomized": r"rcts?|randomi[sz]\w+|randomly",
    "review": r"(?<!chart )(?<!peer )(?<!peer-)(?<!code )(?<!record )reviews?|meta-?analys[ie]s|overview",
    "meta": r"meta",
    "analysis analyses": r"analys[ie]s",
}
_SIGN_OF = {stem(name): re.compile(rf"\b(?:{signs})\b") for names, signs in _SIGNS.items() for name in names.split()}
_DENIED_BEFORE = re.compile(r"\b(?:non|not|no|without|excluding|except|unlike|than)[ -](?:\w+ )?$")
_DENIED_AFTER = re.compile(r"[^.;]{0,40}\b(?:were|was|are) excluded")
_NOT_IN_WORDING = re.compile(
    r"\b(?:in english|english[ -]language|peer[ -]review|full[ -]text|published)|^(?:non.?)?english$"
)
_SHARE_TO_INCLUDE = 2 / 3  # of a criterion's words; to exclude takes them all
_NEGATIVE = re.compile(r"(?:no|not|non|without)[ -]")


def checked_criteria(given: Sequence[str]) -> list[str]:
    criteria = list(dict.fromkeys(filter(None, map(one_line, given))))
    if len(criteria) > MOST_CRITERIA or any(len(criterion) > LONGEST_CRITERION for criterion in criteria):
        raise BadInput(f"Give at most {MOST_CRITERIA} criteria of a kind, each within {LONGEST_CRITERION} characters.")
    return criteria


@dataclass(frozen=True)
class Match:
    wording: str  # the record's own
    firm: bool  # it stands in the title or recurs, so it is more than a mention in passing


class Criterion:
    """Met by a text that has every word of one alternative, as in "reviews, editorials or case reports"."""

    def __init__(self, text: str, excluding: bool) -> None:
        self.text = text
        self._excluding = excluding
        self._options: list[list[re.Pattern[str]]] = []
        # "Animals and children" excludes either; "adults and placebo" asks for both.
        for option in re.split(r"[,;/]| or " + "| and " * excluding, text.casefold()):
            option = re.sub(r"^no " if excluding else r"^only ", "", option.strip())
            if _NOT_IN_WORDING.search(option):
                continue
            if _NEGATIVE.match(option):  # wording cannot show an absence, unless the record states it
                self._options.append([re.compile(rf"\b{'[ -]?'.join(words(option))}")])
            elif patterns := _patterns(option):
                self._options.append(patterns)

    @property
    def checkable(self) -> bool:
        return bool(self._options)

    def match(self, paper: Paper) -> Match | None:
        for in_title, text in ((True, paper.title), (False, f"{paper.title}. {paper.abstract}")):
            folded = text.casefold()
            for option in self._options:
                found = [_affirmed(pattern, folded) for pattern in option]
                if sum(map(bool, found)) >= len(found) * (1 if self._excluding else _SHARE_TO_INCLUDE):
                    wording = " ".join(dict.fromkeys(uses[0] for uses in found if uses))
                    return Match(wording, firm=in_title or min(map(len, found)) > 1)
        return None


def _patterns(option: str) -> list[re.Pattern[str]]:
    if re.fullmatch(r"(?:a )?case (?:reports?|stud(?:y|ies)|series)", option):
        return [re.compile(rf"\bcase[ -]{option.split()[-1][:4]}\w*")]
    content = [word for word in words(option) if word not in STOPWORDS]
    telling = [word for word in content if stem(word) not in _FILLER] or content
    if any(word.startswith("randomi") for word in telling):  # few randomised trials also say "controlled"
        telling = [word for word in telling if word not in ("controlled", "clinical")]
    return [_SIGN_OF.get(stem(word)) or _forms_of(word) for word in telling]


def _forms_of(word: str) -> re.Pattern[str]:
    root = re.sub("i$", "", stem(word))
    ending = r"\w{0,6}" if len(root) > 4 else r"(?:e?s|e?d|ing|y|ies)?"
    return re.compile(rf"\b(?:{re.escape(word)}|{re.escape(root)}{ending})\b")


def _affirmed(pattern: re.Pattern[str], text: str) -> list[str]:
    return [
        found[0]
        for found in pattern.finditer(text)
        if not _DENIED_BEFORE.search(text[max(found.start() - 30, 0) : found.start()])
        and not _DENIED_AFTER.match(text, found.end())
    ]


class Criteria:
    def __init__(self, understanding: Understanding, papers: Sequence[Paper]) -> None:
        self._required = [Criterion(text, excluding=False) for text in understanding.include]
        self._barred = [Criterion(text, excluding=True) for text in understanding.exclude]
        # If no record has a criterion's words, the words are more likely at fault than every record.
        self._unseen = [c for c in self._required if c.checkable and not any(map(c.match, papers))]

    def notices(self) -> list[str]:
        unfit = [criterion for criterion in self._required + self._barred if not criterion.checkable]
        return [
            *(f"Titles and abstracts do not show “{criterion.text}”, so check it yourself." for criterion in unfit),
            *(f"No record has the words of “{criterion.text}”, so it ruled none out." for criterion in self._unseen),
        ]

    def applied(self, paper: Paper, assessment: Assessment) -> Assessment:
        """Wording can show that a paper is ruled out, but its absence only raises a doubt."""
        if assessment.decision == "exclude":
            return assessment
        notes, doubted, unmet = [], False, False
        for criterion in self._barred:
            match = criterion.match(paper)
            if match and match.firm:
                reason = f"It speaks of “{match.wording}”, and you exclude “{criterion.text}”. {assessment.reason}"
                return Assessment(score=assessment.score * _BARRED, verdict="exclude", reason=reason, ground="criteria")
            if match:
                notes.append(f"It mentions “{match.wording}” once, and you exclude “{criterion.text}”.")
                doubted = True
        for criterion in (criterion for criterion in self._required if criterion.checkable):
            if match := criterion.match(paper):
                notes.append(f"“{match.wording}” meets “{criterion.text}”.")
            else:
                notes.append(f"Nothing in it shows “{criterion.text}”.")
                doubted = True
                unmet |= bool(paper.abstract) and criterion not in self._unseen
        judged = assessment.model_copy(update={"reason": " ".join([*notes, assessment.reason])})
        if doubted:
            judged.score, judged.unsure = judged.score * _DOUBTED, True
        if unmet and judged.verdict == "include":
            judged.verdict, judged.ground = "exclude", "criteria"
        return judged
