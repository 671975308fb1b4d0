"""The form in which two databases' renderings of one title are equal, and different titles are not."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from .values import unescaped

TYPO_LETTERS = 5  # in a shorter word, another letter makes another word

_MARKUP = re.compile(r"</?[a-z][a-z:]{0,15}(?: [^<>=]*=[^<>]*)?/?>|\\(?:emph|text[a-z]{2}|math[a-z]{2,3})\b|[{}$]")
_LANGUAGES = (
    "chinese|czech|danish|dutch|english|finnish|french|german|hebrew|hungarian|italian|japanese|korean|norwegian"
    "|persian|polish|portuguese|russian|spanish|swedish|turkish"
)
_LABEL = re.compile(
    rf"[\[(](?:article in \w+|(?:in )?(?:{_LANGUAGES})|retracted[^\])]{{0,100}}"
    r"|withdrawn|preprint|author's transl)[\])]"
    r"|\[(?:review|\d+ refs|see comments?|pdf|html|\d{4}\.\d{4,5}(?:v\d+)?)\]"
    r"|^(?:retracted|withdrawn)(?: article)?:"
)
_BREAK = re.compile(r"[:?!] |\. (?=\w+ )| [-–|] |--|—")
_WORD = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+|[+#]")
_GREEK = {ord(letter): f" {unicodedata.name(letter).split()[-1].lower()} " for letter in "αβγδεκμσω"}
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_ACCENT = re.compile("[\u0300-\u036f]")
_SPELLINGS = [
    (re.compile(british), american)
    for british, american in [
        (r"[ao]e(?=\w\w)|(?<=[hn])oe(?=a)", "e"),
        (r"(?<=\w\w)our", "or"),
        (r"(?<=[iy])s(?=[eai])", "z"),
        (r"(?<=[tb])re(?=s?$)", "er"),
        (r"(?<=[tb])red$", "ered"),
        (r"ll", "l"),
        (r"mme(?=s?$)", "m"),
        (r"ogue", "og"),
        (r"(?<=[fc]en)c(?=e)", "s"),
        (r"sulph", "sulf"),
        (r"ageing", "aging"),
    ]
]
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "i": "1"}
_OPPOSITES = re.compile(r"m[ai]cro|a[bd](?:sor|duc)|i[nm](?:ter|tra)|[a-z]?ile?[iu]m")
_OTHER_WORK = re.compile(
    r"[\d+#]|\b(?:part|i{1,3}|iv|vol(?:ume)?|protocol|rationale|design (?:and|of)"
    r"|reply|replies|response to|respond|rejoinder"
    r"|authors?|comments?|commentary|editorial|letter|discussion|errat\w+|corrections?|corrigend\w+|addendum|retraction"
    r"|concern|updated?|revisited|follow.?up|extension|(?:secondary|interim|post.hoc|subgroup) analys[ie]s"
    r"|analysis plan|supplement\w*|appendix|summary|dataset|pilot|baseline)\b"
)


@dataclass(frozen=True, slots=True)
class Title:
    words: tuple[str, ...]
    key: str
    main: str  # the key without the subtitle; empty if there is none, or if it tells this work from another


def title_of(text: str) -> Title:
    text = _LABEL.sub(" ", _MARKUP.sub("", folded(unescaped(text)))).replace("&", " and ").strip()
    parts = [_words(part) for part in _BREAK.split(text)]
    words = tuple(word for part in parts for word in part)
    subtitle = _BREAK.split(text, maxsplit=1)[-1]
    droppable = len(parts[0]) < len(words) and not _OTHER_WORK.search(subtitle)
    return Title(words, _key(words), _key(parts[0]) if droppable else "")


def marks_in(title: str) -> list[str]:
    """The numbers, signs and words such as "reply" that tell a work from its kin."""
    return _OTHER_WORK.findall(folded(title))


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_GREEK).translate(_UNDECOMPOSED)


def is_typo(one: str, other: str) -> bool:
    """One letter is added, dropped, changed or swapped, and no well-known pair such as micro/macro results."""
    return OSA.distance(one, other, score_cutoff=1) <= 1 and not (
        _OPPOSITES.match(one) and _OPPOSITES.match(other) and one[:5] != other[:5]
    )


def _words(part: str) -> list[str]:
    words = [_american(word) for word in _WORD.findall(part) if word != "the"]
    return words[1:] if len(words) > 1 and words[0] in ("a", "an") else words


def _key(words: tuple[str, ...] | list[str]) -> str:
    """Spaces do not count ("health care"), except between numbers."""
    return "".join(f"{word}," if word[0].isdigit() else word for word in words)


@lru_cache(maxsize=100_000)
def _american(word: str) -> str:
    for british, american in _SPELLINGS:
        word = british.sub(american, word)
    return _NUMERALS.get(word, word)
