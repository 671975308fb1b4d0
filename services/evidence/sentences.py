"""A paper as numbered sentences, each with its page: what every claim and passage is made of."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from ..reading.models import Document
from .headings import unfolded
from .parts import Part, named_part, parts_of

LONGEST_SENTENCE = 1500  # characters; a longer run is a table or a list, and is cut at a space

_NEVER_LAST = frozenset(
    """e.g eg i.e ie cf vs viz approx ca resp incl fig figs eq eqs eqn eqns ref refs sec sect tab alg thm app suppl
    ch chap vol pp dr prof mr mrs ms st w.r.t i.i.d a.k.a s.t""".split()  # noqa: SIM905
)
_BEFORE_NUMBERS = frozenset(["no", "nos", "al", "p", "art", "exp", "max", "min", "wt", "temp", "def", "prop"])
_SHORT_FORMS = frozenset(["al", "etc", "inc", "ltd", "co", "corp", "jr", "sp", "spp"])
# After "et al." or "C." only such a word shows that a new sentence has begun.
_OPENERS = frozenset(
    """A After All Also Although An As At Based Because Both But By Consequently Despite During Each Figure Finally
    First For From Further Furthermore Hence Here However If In It Its Moreover Most No On One Our Overall Second Since
    Table That The Their Then There Therefore These They This Those Thus To Using We When While With""".split()  # noqa: SIM905
)
# A stop, its closing marks and any citation set after it, then the next word.
_STOP = re.compile(
    r"""[.!?]["'”’)\]]{0,3}(?:\ ?\[\d[\d,;–\- ]{0,30}\]|(?<=[a-z)%]\.)\d{1,3}(?:[,–-]\d{1,3}){0,8})?"""
    r"""(?=\s+(?P<next>["'“‘(\[•]?\ ?[\w-]{1,30}))"""
)
_LAST_WORD = re.compile(r"[\w.°]*\Z")
_LABEL = re.compile(
    r"(?:background|context|importance|introduction|objectives?|aims?|purpose|design|setting|participants|patients"
    r"|subjects|interventions?|materials|methods?|methodology|measurements|(?:main |principal )?(?:results?|findings)"
    r"|main outcomes?(?: measures?)?|discussion|interpretation|conclusions?|limitations|funding|key ?words"
    r"|(?:clinical )?trial registration)(?:(?:,? and |, | ?[/&] ?)\w{1,20}(?: \w{1,20})?){0,3} ?[:.—]\s*",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(?:[•▪◦●·*–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|\d{1,2}\.)\s+")


class Sentence(BaseModel):
    number: int  # within the paper, from 1
    text: str  # verbatim from its paragraph
    page: int | None  # where it starts
    section: str
    part: Part
    paragraph: int  # within the paper, from 1
    abstract_part: Part | None = None  # in a structured abstract, what its label ("Results:") names
    adjoins: bool = False  # it follows the sentence before it with nothing but a space between them


def split_document(document: Document) -> list[Sentence]:
    sentences: list[Sentence] = []
    paragraph_number = 0
    sections = unfolded(document.sections)
    for section, part in zip(sections, parts_of(sections), strict=True):
        labelled = _label_part(section.heading) if part == "abstract" else None
        for paragraph in section.paragraphs:
            paragraph_number += 1
            text, last_end = paragraph.text, None
            for start, end in sentence_spans(text):
                if part == "abstract" and (label := _LABEL.match(text, start, end)):
                    labelled, start = _label_part(label[0].rstrip(" :.—")) or "methods", label.end()
                    if start == end:
                        continue
                if bullet := _BULLET.match(text, start, end):
                    start = bullet.end()
                sentences.append(
                    Sentence(
                        number=len(sentences) + 1,
                        text=text[start:end],
                        page=paragraph.page_at(start),
                        section=section.heading,
                        part=part,
                        paragraph=paragraph_number,
                        abstract_part=labelled,
                        adjoins=last_end is not None and text[last_end:start] == " ",
                    )
                )
                last_end = end
    return sentences


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence. Together they hold all of the text but the space between them."""
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop):
            yield from _trimmed(text, start, stop.end())
            start = stop.end()
    yield from _trimmed(text, start, len(text))


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = stop["next"].lstrip("\"'“‘([• ")
    if following.islower() and following[0].isascii() and not stop["next"].startswith("•"):
        return False
    if text[stop.start()] != "." or stop[0][1:2] in (")", "]"):
        return True
    found = _LAST_WORD.search(text, max(start, stop.start() - 20), stop.start())
    word = found[0] if found else ""
    folded = word.casefold()
    if folded in _NEVER_LAST and not (word.isupper() or word == "ms"):
        return False
    if word.isdigit() and stop.start() - len(word) - start <= 1:  # the number of a list item
        return False
    if folded in _BEFORE_NUMBERS and following[0].isdigit():
        return False
    is_initial = len(word) == 1 and word.isupper()
    is_dotted = "." in word and word.replace(".", "").isalpha() and len(word) <= 5
    return following in _OPENERS if is_initial or is_dotted or folded in _SHORT_FORMS else True


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        cut = end
        if end - start > LONGEST_SENTENCE:
            space = text.rfind(" ", start, start + LONGEST_SENTENCE)
            cut = space if space > start else start + LONGEST_SENTENCE
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def _label_part(label: str) -> Part | None:
    if re.match(r"background|context|importance", label, re.IGNORECASE):
        return "related_work"
    if re.match(r"objective|aim|purpose", label, re.IGNORECASE):
        return "introduction"
    if re.match(r"method.{0,40}(?:results|findings)", label, re.IGNORECASE):
        return "abstract"  # the two are mixed, as in an abstract with no labels
    part = named_part(label)
    return "related_work" if part == "introduction" else None if part == "abstract" else part
