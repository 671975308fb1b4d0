"""The names that may stand for "we" and "our method" in a claim whose paper is unknown."""

import re

from ..text import STOPWORDS, stem, words
from . import lexicon
from .models import Context

THE_WORK = frozenset(
    """method approach model algorithm system framework technique architecture agent scheme strategy solution
    methodology methods approaches models algorithms agents""".split()  # noqa: SIM905
)
_SURNAME = r"(?:(?:van|von|de|der|den|di|da) ){0,2}[A-ZÀ-ÞĀ-Ž][^\W\d]{0,30}(?:['’-][^\W\d]{1,30})?"
_AUTHORS = re.compile(
    rf"\b(?P<name>(?P<first>{_SURNAME})(?: et al\b\.?| and (?:colleagues|co-?workers|co-?authors)"
    rf"| (?:and|&) {_SURNAME}))"
    r"(?:,? \((?P<year>(?:19|20)\d\d)\))?"
)
_WORD = r"(?:[a-z]{1,5}-?)?[A-Z]\w{0,30}(?:[-.]\w{1,20}){0,4}\+{0,2}"
_NAME = rf"{_WORD}(?: {_WORD}){{0,5}}"
_NAMES = re.compile(rf"(?<![\w-]){_NAME}")
_OURS = rf"[Oo]ur (?:proposed )?(?:{'|'.join(sorted(THE_WORK))})"
_INTRODUCED = re.compile(
    rf"\b[Ww]e (?:propose|present|introduce|(?:call|name|term|dub)(?: it| this \w+| our \w+)?) ({_NAME})"
    rf"(?: \(({_WORD})\)|(?=[,.:]))"
    rf"|\b{_OURS}(?:,? (?:called|named) ({_NAME})|, ({_NAME}),| \(({_NAME})\)| ({_NAME}))"
)
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us)\b")
# A capital does not make these a name for the authors or their work.
_NO_NAMES = (
    STOPWORDS
    | lexicon.NEGATIONS
    | lexicon.QUALIFIERS
    | frozenset(
        """nobody everyone everybody someone anyone people previous prior earlier existing another every baseline
        baselines random placebo control controls standard conventional traditional critics competitors experts
        reviewers researchers scientists humans patients doctors""".split()  # noqa: SIM905
    )
)


def assumed_context(claim: str, quote: str) -> Context:
    """The claim is taken at its word for one new name of each kind, but not for one that the quote gives to others."""
    if not _FIRST_PERSON.search(quote):
        return Context()
    quoted = set(words(quote))
    context = Context()
    for found in _AUTHORS.finditer(claim):
        if _is_new(found["first"].split()[-1], quoted):
            context = Context(authors=[found["name"]], year=found["year"] and int(found["year"]))
            claim = claim.replace(found["name"], ";")
            break
    own = [name for found in _INTRODUCED.finditer(quote) for name in found.groups() if name]
    names = (_without_opening(name, quoted) for name in _NAMES.findall(claim))
    context.methods = own or [name for name in names if _is_new(name, quoted)][:1]
    return context


def _without_opening(name: str, quoted: set[str]) -> str:
    """The capital of "In" or "Unlike" is the sentence's, not the name's."""
    first, _, rest = name.partition(" ")
    return rest if rest and first.istitle() and first.lower() in quoted | STOPWORDS else name


def _is_new(name: str, quoted: set[str]) -> bool:
    """'Double DQN' is new beside 'DQN'; 'Naive' is not beside 'a naive baseline'."""
    parts = words(name)
    if _NO_NAMES.intersection(name.casefold().split()) or (len(parts) == 1 and stem(name) in lexicon.DIRECTIONS):
        return False
    return not quoted.issuperset(parts)
