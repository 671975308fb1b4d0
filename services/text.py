"""Small text helpers that every subject needs."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

STOPWORDS = frozenset(
    """a about above across after again against all along also although am among an and any are around as at be
    because been before being below between both but by can cannot could did do does doing done down during each
    either else etc even ever few for from further had has have having he her here hers him his how however i if in
    into is it its itself just least less many may me might more most much must my neither no nor not now of off on
    once one only onto or other others our ours out over own per same shall she should since so some such than that
    the their theirs them then there therefore these they this those though through thus to too toward towards under
    until up upon us very via vs was we were what when where whereas whether which while who whom whose why will with
    within without would yet you your""".split()  # noqa: SIM905
)

_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\u202a-\u202e\ud800-\udfff\ufeff\ufffd-\uffff]"
)
_WORD = re.compile(r"[^\W_]+")


def one_line(text: str) -> str:
    """Text on one line, without the characters that XML, terminals or UTF-8 choke on."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


def squeezed(text: str) -> str:
    """Letters and digits alone, folded: the form in which two renderings of one text are equal."""
    return "".join(_WORD.findall(unicodedata.normalize("NFKD", text).casefold()))


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


@cache
def _stemmer() -> Any:
    from py_rust_stemmers import SnowballStemmer

    return SnowballStemmer("english")


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return str(_stemmer().stem_word(word.casefold()))


def stems(text: str) -> list[str]:
    """The stems of the content words, in order."""
    return [stem(word) for word in words(text) if word not in STOPWORDS]


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """'1 paper', '3 papers'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
