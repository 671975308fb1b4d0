"""The names in a question: those that point to a paper, and those that a paper must know in order to answer."""

import re
from collections.abc import Mapping, Sequence

from ..reading.models import Document
from ..text import STOPWORDS

_LONGEST_TITLE_NAME = 2  # words before a title's colon
_TOKEN = re.compile(r"[^\W_]+")
_OPENS_SENTENCE = re.compile(r"(?:^|[.?!:]\s)\W*$")


def names_of(document: Document, method: str | None) -> list[str]:
    """What a paper is called by: its method, the head of its title, its first author."""
    head, colon, _ = (document.title or "").partition(":")
    short = head.strip() if colon and len(head.split()) <= _LONGEST_TITLE_NAME else None
    surnames = [author.split()[-1] for author in document.authors[:1] if author.split()]
    return [name for name in (method, short, *surnames) if name and len(name) > 1]


def papers_named(question: str, names: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each named paper with its name. "Double DQN" does not name the paper of "DQN"."""
    spans = [
        (match.start(), match.end(), paper, name)
        for paper, its_names in names.items()
        for name in its_names
        for match in re.finditer(_pattern(name), question)
    ]
    return {
        paper: name
        for start, end, paper, name in spans
        if not any(first <= start and end <= last and last - first > end - start for first, last, *_ in spans)
    }


def proper_names(question: str) -> list[str]:
    """Words that are written as names: with a capital inside a sentence or a word, or with letters and digits."""
    tokens = [token for token in _TOKEN.finditer(question) if token[0].casefold() not in STOPWORDS]
    capitals_tell = any(token[0].islower() for token in tokens)  # not in a title or a shout
    return [
        token[0]
        for token in tokens
        if token[0][0].isalpha()
        and len(token[0]) > 1
        and (
            any(map(str.isdigit, token[0]))
            or (capitals_tell and not token[0][1:].islower())
            or (capitals_tell and token[0][0].isupper() and not _OPENS_SENTENCE.search(question[: token.start()]))
        )
    ]


def _pattern(name: str) -> str:
    """A name such as "Long" needs its capital; "TD3" may be typed in lower case."""
    letters = r"[\s-]?".join(map(re.escape, re.split(r"[\s-]+", name)))
    plain_word = name.istitle() and name.isalpha()
    return rf"(?<!\w){letters}(?!\w)" if plain_word else rf"(?i)(?<!\w){letters}(?!\w)"
