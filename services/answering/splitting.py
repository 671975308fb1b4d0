"""A question as the sub-questions that are pursued one by one."""

import re
from typing import Literal

from pydantic import BaseModel

from ..sources.identifiers import arxiv_id_in
from .catalogue import Names
from .follow_ups import dangling
from .models import Citation, FoundPassage

_NEXT_QUESTION = re.compile(
    r"(?:(?<=\?) (?:and |then )?|[;,] and (?:then )?|; (?:then )?|, then )"
    r"(?=(?:what|which|how|why|where|when|who|does|do|did|is|are|was|were|compare|summari[sz]e)\b(?: \S+){2})"
    r"| and (?=(?:what|which|how|why|where) (?:\w+ ){0,2}(?:is|are|was|were|do|does|did) \S)",
    re.IGNORECASE,
)
_ASPECT = r"(?: (?:in terms of|with respect to|regarding|on|in|for|at) (?:their |its )?(?P<aspect>.+))?"
_COMPARISONS = [
    re.compile(wording + _ASPECT, re.IGNORECASE)
    for wording in (
        r"(?:compare|contrast) (?P<a>.+?) (?:and|with|to|vs\.?|versus) (?P<b>.+?)",
        r"(?:what(?: is| are|'s) )?(?:the )?(?:main |key )?differences? between (?P<a>.+?) and (?P<b>.+?)",
        r"how (?:does|do|did|is|are) (?P<a>.+?) (?:differ(?:ent)? from|compare (?:to|with)) (?P<b>.+?)",
        r"how (?:do|did) (?P<a>.+?) and (?P<b>.+?) (?:differ|compare)",
        r"(?!(?:what|which|how|why|is|are|does|do|did|was|were)\b)(?P<a>.+?) (?:vs\.?|versus) (?P<b>.+?)",
    )
]
_SUMMARY = re.compile(
    r"(?:please )?(?:summari[sz]e|(?:give me )?a summary of|tell me (?:more )?about|(?:and )?what about) (.+)"
    r"|what(?: is|'s) (.+) about|what does (.+) say",
    re.IGNORECASE,
)
_ARXIV = re.compile(r"(?:\barxiv:? ?|\S*arxiv\.org/(?:abs|pdf)/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})(?:v\d+)?", re.IGNORECASE)
_TITLE = re.compile(r"\b(?:paper|article|preprint) [\"“]([^\"”]{10,300})[\"”]", re.IGNORECASE)
_NAME = re.compile(r"[A-Z][\w-]{2,24}|[\"“][^\"”]{10,300}[\"”]")
_THING = r"((?:(?!(?:the|of|for|in|on|by|used)\b)[\w-]+ ){0,3}(?!used\b)[\w-]+)"
_EXPLAINED = re.compile(
    rf"(?:what (?:is|are)|explain|define|why (?:is|are)) {_THING}(?: used)?|how (?:does|do) {_THING} work",
    re.IGNORECASE,
)
_LONGEST_SIDE = 6  # words, unless it names a paper


class Part(BaseModel):
    text: str
    tool: Literal["search", "summarise", "compare", "nothing"] = "search"
    clause: int = 0  # the parts of one comparison share it
    side: str = ""  # in a comparison, the thing that this part is about
    papers: list[str] = []  # look in these alone
    missing: str = ""  # the arXiv id, title or name of a paper that the run lacks
    must_hold: str = ""  # words that every quote has to have
    follows: bool = False  # its "it" is what the part before it finds
    citations: list[Citation] = []
    passages: list[FoundPassage] = []


def split_question(question: str, names: Names, papers: list[str]) -> list[Part]:
    """`papers` are those that the question is known to be about."""
    parts = []
    for number, clause in enumerate(_NEXT_QUESTION.split(question)):
        follows = bool(number and dangling(clause, names))
        found = (not follows and _comparison(clause, names)) or _single(clause, names, papers)
        parts += [part.model_copy(update={"clause": number, "follows": follows}) for part in found]
    return parts


def _single(clause: str, names: Names, papers: list[str]) -> list[Part]:
    if summary := _SUMMARY.fullmatch(clause.strip(" .?!")):
        subject = next(filter(None, summary.groups()))
        if paper := names.find(subject):
            return [Part(text=clause, tool="summarise", papers=[paper])]
        if (found := _ARXIV.search(subject) or _TITLE.search(subject)) or re.fullmatch('["“].{10,}["”]', subject):
            wanted = found[1] if found else subject[1:-1]
            return [_about(Part(text=clause, tool="summarise"), wanted, names)]
    if found := _ARXIV.search(clause) or _TITLE.search(clause):
        return [_about(Part(text=clause.replace(found[0], "paper")), found[1], names)]
    by_author = [paper for paper in names.mentioned(clause) if paper not in names.methods]
    for paper in by_author:  # a paper's text does not have its authors' names
        clause = re.sub(re.escape(names.name(paper)), "the paper", clause, flags=re.IGNORECASE)
    return [Part(text=clause, papers=by_author or papers)]


def _about(part: Part, wanted: str, names: Names) -> Part:
    paper = names.find(wanted)
    return part.model_copy(update={"papers": [paper]} if paper else {"missing": wanted})


def _comparison(clause: str, names: Names) -> list[Part]:
    found = next(filter(None, (wording.fullmatch(clause.strip(" .?!")) for wording in _COMPARISONS)), None)
    if not found or found["b"].startswith(("that ", "those ")):  # "that of TRPO" cannot be asked about alone
        return []
    aspect = found["aspect"] or ""
    sides = [_side(found[side], aspect, names) for side in "ab"]
    if any(len(part.side.split()) > _LONGEST_SIDE and not (part.papers or part.missing) for part in sides):
        return []
    if not aspect and all(part.papers for part in sides):
        return [*sides, Part(text=clause, tool="compare", papers=[part.papers[0] for part in sides])]
    return [Part(text=clause), *sides]


def _side(name: str, aspect: str, names: Names) -> Part:
    if paper := names.find(name):
        tool: Literal["search", "summarise"] = "search" if aspect else "summarise"
        return Part(text=aspect or name, tool=tool, side=names.name(paper), papers=[paper], must_hold=aspect)
    words = f"{name} {aspect}".strip()
    missing = arxiv_id_in(name) or (name.strip('"“”') if _NAME.fullmatch(name) else "")
    return Part(text=words if aspect else f"What is {name}?", side=name, must_hold=words, missing=missing)


def subject_of(question: str) -> str:
    """The thing that a question asks to have explained, which a later "it" then means."""
    found = _EXPLAINED.fullmatch(question.strip(" .?!"))
    return next(filter(None, found.groups())) if found else ""
