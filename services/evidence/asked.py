"""What a question asks for: the kind of answer, and the words that name its subject."""

import html
import re
from typing import Literal

from pydantic import BaseModel

from ..text import STOPWORDS, one_line, stem, words

Kind = Literal["result", "method", "definition", "limit", "reason", "other"]

LONGEST_QUESTION = 2000  # characters; the rest is not read

# Words with which one asks about a paper, as opposed to words about its subject.
_FRAMING = frozenset(
    stem(word)
    for word in """according article author paper study report respect regard regarding concerning describe mention say
    said tell explain please find found finding show shown discuss happen know known mean meant stand kind sort main
    difference differ compare comparison versus effect affect impact influence result use define definition well get
    give given choose chosen s et al""".split()  # noqa: SIM905
)
_WORDINGS: list[tuple[Kind, str]] = [  # the first that fits decides
    ("limit", r"\b(?:limitations?|weakness(?:es)?|shortcomings?|drawbacks?|caveats?|future (?:work|research))\b"),
    ("definition", r"\b(?:stands? for|meant by|define[ds]?|definition|meaning of)\b|^what does .{1,60} mean\W*$"),
    ("reason", r"^why\b|\b(?:purpose|motivation|aim|goal|rationale) (?:of|for|behind)\b"),
    (
        "method",
        r"^how (?:is|are|was|were) (?!.*\b(?:compared (?:to|with)|affected|changed|related|associated)\b)"
        r"|^how (?:does|do|did) (?:the authors|they)\b|^how .{1,80} work\W*$"
        r"|^(?:what|which|how many|where|who)\b.{0,120}\b(?:used?|chosen|recruited|enrolled|collected|trained)\b"
        r"(?: (?:for|to|in|as|on|by|with)\b[^,]{0,80})?\W*$",
    ),
    ("definition", r"^what (?:is|are) (?!.* (?:of|for|on|in|at|between|results?|findings?)\b)(?:\S+ ){0,4}\S+$"),
    (
        "result",
        r"\b(?:differ\w*|effects?|effective\w*|affect\w*|impacts?|influenc\w+|compar\w+|versus|vs|than|better|worse"
        r"|outperform\w*|improv\w+|reduc\w+|increas\w+|decreas\w+|lower\w*|rais\w+|chang\w+|results?|findings?|f[io]u?nd"
        r"|achiev\w+|perform\w*|associat\w+|correlat\w+|outcomes?|happen\w*|how (?:well|much|accurate))\b"
        r"|^(?:does|do|did)\b",
    ),
    ("method", r"^how (?:does|do|did|many|often)\b|\b(?:methods?|procedure|design|set-?up|data ?sets?|sample size)\b"),
]
_PATTERNS = [(kind, re.compile(wording)) for kind, wording in _WORDINGS]
_SOUGHT = re.compile(r"(?:what|which) ((?:[\w-]+ ){1,2}?)(?:is|are|was|were|do|does|did)\b", re.IGNORECASE)
_QUANTITY = re.compile(
    r"\bhow (?:many|much|long|large|big|small|often|high|fast|old|far)\b|\b(?:what|which) (?:[\w@-]+ ){0,4}?"
    r"(?:size|rate|number|share|percentage|proportion|fraction|temperature|score|accuracy|value|dose|concentration"
    r"|efficiency|cost|frequency|duration|year|length|speed|threshold|norm|dimension|precision|recall|age)s?\b",
    re.IGNORECASE,
)


class Asked(BaseModel):
    text: str
    kind: Kind
    subject: str  # the question without its framing
    sought: str = ""  # "software" in "Which software was used?": the answer need not hold the word
    wants_number: bool = False

    @property
    def terms(self) -> list[str]:
        return terms_of(self.subject)


def read_question(question: str) -> Asked:
    text = one_line(html.unescape(question[:LONGEST_QUESTION]))
    kind = next((kind for kind, pattern in _PATTERNS if pattern.search(text.casefold())), "other")
    content = [word for word in words(text) if word not in STOPWORDS]
    subject = [word for word in content if stem(word) not in _FRAMING] or content
    sought = _SOUGHT.match(text)
    return Asked(
        text=text,
        kind=kind,
        subject=" ".join(subject),
        sought=sought[1] if sought else "",
        wants_number=bool(_QUANTITY.search(text)),
    )


def terms_of(text: str) -> list[str]:
    """Stems of the content words, with British and American spellings made one."""
    return [_term(word) for word in words(text) if word not in STOPWORDS]


_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=e[ds]?$|ing$|ations?$)|(?<=\w{3}o)u(?=r(?:s|al|ed)?$)|(?<=\w)[ao](?=e\w{2})")


def _term(word: str) -> str:
    return stem(_BRITISH.sub(lambda match: "z" if match[0] == "s" else "", word))
