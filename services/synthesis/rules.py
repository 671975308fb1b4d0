"""The rules that every sentence of a synthesis meets, whatever a judge would say of it."""

import re
from collections.abc import Iterator, Sequence

from ..checking.faults import Comparison
from ..checking.lexicon import NUMBER_WORDS
from ..checking.models import Context
from ..checking.rules import drawn_on
from ..checking.tokens import tokenize
from ..claims.models import Claim
from ..text import counted, stems
from ..writing.citations import family_name
from .material import Material, papers_of
from .models import Fault, Sentence, most_words

_LENIENCY = 1.25  # models count words badly, and a slide has room for a few more
_CITATION = re.compile(r"\bet al\b|\((?:[^()]*, )?(?:19|20)\d\d[a-z]?\)|\b(?:pp?\.|pages?) ?\d|\[\d[\d, ]*\]")
_MARKUP = re.compile(r"\*\*|`|\]\(|</?[a-z]+[ >]|https?://|^#|…|\.\.\.")
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_PAIR = re.compile(r"\b(?:pair|both|twin)\b", re.IGNORECASE)
_ASKING = re.compile(r"\bwhether\b|\?$", re.IGNORECASE)
_LEAVING_OUT = re.compile(r"\b(?:omit(?:s|ted)?|ignore[sd]?|exclude[sd]?|left out|leaves? out|untested)\b")
_ALL, _MOST, _SOME = ("all", "every", "each"), ("most", "majority"), ("several", "many", "multiple", "numerous")
_NONE = ("no", "none", "few")
_COUNT = re.compile(
    rf"\b(?P<amount>{'|'.join([*_ALL, *_MOST, *_SOME, *_NONE, 'both', *NUMBER_WORDS])}|\d{{1,4}})"
    rf"(?: of)?(?: the| these)?(?: (?P<total>{'|'.join(NUMBER_WORDS)}|\d{{1,4}}))?"
    r"(?: (?!(?:in|of|by|and|across|from|for|with)\b)[a-z-]+)? (?:papers?|study|studies|articles?)\b",
    re.IGNORECASE,
)


def fault_of(sentence: Sentence, material: Material) -> Fault | None:
    claims = material.cited(sentence.claims)
    if reason := next(_infidelities(sentence, claims, material), None):
        return Fault(aspect="fidelity", reason=reason)
    if reason := next(_misshapen(sentence, claims), None):
        return Fault(aspect="structure", reason=reason)
    return None


def without_padding(sentence: Sentence, material: Material) -> list[str]:
    """Its aliases, less the claims that share no word with it: they would only swell the count of papers."""
    wanted = set(stems(sentence.text))

    def shares(claim: Claim) -> bool:
        return not wanted.isdisjoint(stems(f"{claim.text} {claim.quote} {material.methods.get(claim.paper) or ''}"))

    kept = [alias for alias in sentence.claims if alias not in material.claims or shares(material.claims[alias])]
    return kept if kept and sentence.role not in ("name", "conflict") else sentence.claims


def counts_papers(text: str) -> bool:
    return bool(_COUNT.search(text))


def too_long(text: str, words: int) -> bool:
    return len(text.split()) > words * _LENIENCY


def _infidelities(sentence: Sentence, claims: Sequence[Claim], material: Material) -> Iterator[str]:
    if unknown := [alias for alias in sentence.claims if alias not in material.claims]:
        yield f"there is no claim “{unknown[0]}”"
    if not claims:
        yield "it cites no claim"
        return
    text, papers, quotes = sentence.text, papers_of(claims), " ".join(claim.quote for claim in claims)
    authors = {family_name(author) for paper in material.papers.values() for author in paper.authors}
    if _CITATION.search(text) or any(token.is_name and token.text in authors for token in tokenize(text)):
        yield "it names an author, year or page"
    for found in _COUNT.finditer(text):
        if found[0].casefold() not in quotes.casefold():  # a review may count the studies that it covers
            if not _count_holds(found, len(papers), len(material.papers)):
                yield f"it says “{found[0]}”, and cites {len(papers)} of {counted(len(material.papers), 'paper')}"
            text = text.replace(found[0], "studies")
    if sentence.role == "name":  # a label's capitals say nothing
        text = " ".join(word.lower() if word.istitle() else word for word in text.split())
    # A checked claim may spell out what its quote abbreviates.
    names = [*(material.methods.get(paper) or "" for paper in papers), *(claim.text for claim in claims)]
    names += ["two"] if _PAIR.search(quotes) else []
    known = Context(title=" ".join([material.question, *(material.papers[paper].title for paper in papers)]))
    yield from Comparison(text, quotes, names, known).unbacked_terms()
    asserts = sentence.role != "name" and not (sentence.role in ("conflict", "gap") and _ASKING.search(text))
    if asserts and all(text != claim.text for claim in claims):
        yield from Comparison(_spelt_out(text), _spelt_out(drawn_on(text, quotes)), names, known).changes_of_sense()


def _spelt_out(text: str) -> str:
    """With its indirect negations in a form that the comparison knows."""
    return _LEAVING_OUT.sub(r"\g<0> lacking", text)


def _count_holds(found: re.Match[str], behind: int, total: int) -> bool:
    amount, named = (NUMBER_WORDS.get(word, word) for word in (found["amount"].lower(), (found["total"] or "").lower()))
    if amount in _NONE or (named and int(named) != total):  # claims are excerpts, and cannot show what papers lack
        return False
    if amount in _ALL:
        return behind == total
    if amount in _MOST:
        return 2 * behind > total
    if amount in _SOME:
        return behind > 2
    return amount == "1" or str(behind) == ("2" if amount == "both" else amount)


def _misshapen(sentence: Sentence, claims: Sequence[Claim]) -> Iterator[str]:
    text, papers = sentence.text, papers_of(claims)
    if not text:
        yield "it is empty"
    if too_long(text, most_words(sentence.role)):
        yield f"it has {len(text.split())} words, and may have {most_words(sentence.role)}"
    if _MARKUP.search(text):
        yield "it is not plain, whole text"
    if _FIRST_PERSON.search(text):
        yield "it says “we” or “our”, which a reader would take for the presenter"
    if sentence.role in ("agreement", "conflict") and len(papers) < 2:
        yield "it needs claims of at least two papers"
    if sentence.role == "side" and len(papers) > 1:
        yield "a side cites one paper only"
