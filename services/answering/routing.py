"""Which use of a review a free-form request is meant for."""

import re

from pydantic import BaseModel

from ..language.models import LanguageModel, Prompt
from .catalogue import Names
from .requests import Use


def _any(*wordings: str) -> list[re.Pattern[str]]:
    return [re.compile(wording, re.IGNORECASE) for wording in wordings]


_POLITE = re.compile(r"^(?:(?:please|(?:can|could|would) you),? )+", re.IGNORECASE)
_KNOWN = re.compile(
    r"(?:,? (?:if|given(?: that)?|since|as|but|assuming) |[,;.?] |^)I(?: already)?"
    r"(?: know(?: about)?| understand|(?: have|'ve)(?: already)? read|(?: am|'m)(?: already)? familiar with)"
    r" (.+?)(?:[.;?] |[.?]?$|, (?=(?:so )?(?:what|which|where|how|give|make|plan)\b)(?:so )?)",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(?:(?:make a )?note(?: to self)?|remember)(?::| that) ?(.+[^?])$", re.IGNORECASE | re.DOTALL)
_GRASP = r"(?:understand(?:ing)?|learn(?:ing)?(?: about)?|follow(?:ing)?|read(?:ing)?|get(?:ting)? (?:in)?to|tackle)"
_SUBJECTS: dict[Use, list[re.Pattern[str]]] = {
    "plan": _any(
        rf"\b(?:reading (?:plan|list|order|path)|plan (?:my|the) reading) (?:for|to|on|towards?) (?:{_GRASP} )?(.+)",
        r"\b(?:(?:should|must|shall|do|can) (?:I|we)(?: need to| have to)?|(?:what|papers) to|I should)"
        r" (?:read|study|start|(?:learn|know)(?= (?:first )?before))\b.{0,30}?"
        rf" (?:before(?: I(?: can)?)?|to|for) (?:{_GRASP} )?(.+)",
        rf"\b(?:prerequisites?|background) (?:do I need )?(?:for|to|before) {_GRASP} (.+)",
    ),
    "trace": _any(
        r"^trace (?:the (?:idea|concept|use|history|development|origins?) of )?([^?]+)$",
        r"^(?:(?:what is|what's|show(?: me)?|give me|tell me) )?(?:the |a )?(?:history|timeline|lineage) of (.+)",
        r"^how (?:has|have|did) (?:the (?:idea|concept|use) of )?(.+?) (?:evolved?|developed|develop)"
        r"(?: over (?:time|the years)| (?:across|through) the papers)?\W*$",
        r"^(?:where|when) (?:does|did|is|was) (?:the (?:idea|concept) of )?(.+?) first (?:appear|used|mentioned)\b",
    ),
    "search": _any(r"^(?:search(?: the papers)? for|search:|(?:find|show(?: me)?) passages (?:about|on|with)) (.+)"),
}
_READ_FIRST = re.compile(r"(?:what|which papers?) should I read(?: first)?\W*$", re.IGNORECASE)
_PREREQUISITES = re.compile(r"\bprerequisites? (?:for|of|to) (.+)", re.IGNORECASE)
_ALL_PAPERS = re.compile(r" (?:through|across|in) (?:the|these|my) (?:papers|literature)$| over time$", re.IGNORECASE)
_GAPS = re.compile(
    r"\b(?:open|unsolved|unresolved|unanswered) (?:research )?(?:problems|questions|issues|challenges)\b"
    r"|\b(?:research|knowledge|evidence) gaps?\b|\bgaps (?:in (?:the|this) (?:literature|research|field)|remain)\b"
    r"|^(?:(?:what are|show(?: me)?|list|find) )?(?:the )?(?:main )?(?:gaps|future work)\W*$"
    r"|^what (?:is still|remains) (?:unknown|unsolved|open|to be done)\b"
    r"|^what future (?:work|research) (?:do the (?:papers|authors) \w+|is \w+)\W*$",
    re.IGNORECASE,
)
_HINTS = re.compile(
    r"\b(?:prerequisites?|newcomer|beginner|catch up|up to speed|where (?:do|should) I|history|origins?|evolv\w+"
    r"|over the years|gaps|nobody|unexplored|understudied|thesis)\b",
    re.IGNORECASE,
)
_INSTRUCTIONS = """A user has a collection of research papers, and makes a request. Say which use it is meant for.
- ask: a question that the papers' text could answer. Choose this in doubt
- plan: what to read, and in which order, to understand a paper or a topic
- trace: how one concept appears in the papers over time
- gaps: the open problems of the whole collection
For plan and trace, copy the paper, topic or concept from the request as the subject, word for word."""


class Route(BaseModel):
    use: Use
    subject: str = ""
    known: str = ""
    sure: bool = True


class RoutedRequest(BaseModel):
    use: Use = "ask"
    subject: str = ""


class _Asked(BaseModel):
    request: str


def route_by_rules(text: str, names: Names) -> Route:
    """In doubt it is a question, and `sure` is false if a word hints at another use."""
    request = _POLITE.sub("", text)
    if note := _NOTE.match(request):
        return Route(use="note", subject=note[1])
    known = _KNOWN.search(request)
    rest = _KNOWN.sub(" ", request).strip()
    for use, wordings in _SUBJECTS.items():
        if found := next(filter(None, (wording.search(rest) for wording in wordings)), None):
            return Route(use=use, subject=_bare(found[1]), known=known[1] if known else "")
    if (found := _PREREQUISITES.search(rest)) and names.find(_bare(found[1])):  # a technology has them too
        return Route(use="plan", subject=_bare(found[1]), known=known[1] if known else "")
    if _READ_FIRST.match(rest):
        return Route(use="plan", known=known[1] if known else "")
    if _GAPS.search(request) and not names.mentioned(request):
        return Route(use="gaps")
    return Route(use="ask", subject=text, sure=not _HINTS.search(request))


async def route_by_model(text: str, model: LanguageModel) -> Route:
    """Raises ModelFailed."""

    def check(reply: RoutedRequest) -> None:
        if reply.use in ("search", "note"):
            raise ValueError("choose ask, plan, trace or gaps")
        if reply.use in ("plan", "trace") and not (reply.subject.strip() and reply.subject.lower() in text.lower()):
            raise ValueError("copy the subject from the request, word for word")

    prompt = Prompt(task="routing", instructions=_INSTRUCTIONS, material=_Asked(request=text), max_tokens=200)
    reply = await model.ask(prompt, RoutedRequest, check)
    known = _KNOWN.search(text)
    return Route(use=reply.use, subject=text if reply.use == "ask" else reply.subject, known=known[1] if known else "")


def _bare(subject: str) -> str:
    return _ALL_PAPERS.sub("", subject.strip(" .?!")).strip(' "“”')
