"""The papers' records as BibTeX and RIS, for a reference manager."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import rispy
from pybtex.database import BibliographyData, Entry, Person
from pybtex.database.output.bibtex import Writer

from ..sources.models import Paper
from ..text import STOPWORDS, one_line, words
from .citations import SAMPLE_NOTICE, Citations, cautions
from .models import Review
from .names import Name
from .records import Kind, authors_of, kind_of, link_of, pages_of, venue_of

# The entry's type, and the field that holds the venue.
_BIBTEX: dict[Kind, tuple[str, str]] = {
    "article": ("article", "journal"),
    "conference": ("inproceedings", "booktitle"),
    "preprint": ("misc", "howpublished"),
    "webpage": ("misc", "howpublished"),
    "other": ("misc", "howpublished"),
}
_RIS: dict[Kind, tuple[str, str]] = {
    "article": ("JOUR", "secondary_title"),
    "conference": ("CPAPER", "secondary_title"),
    "preprint": ("UNPB", "publisher"),
    "webpage": ("ELEC", "secondary_title"),
    "other": ("GEN", "publisher"),
}
_COMMANDS = {"\\": "backslash", "{": "braceleft", "}": "braceright", "~": "asciitilde", "^": "asciicircum"}
_COMMANDS |= {"<": "less", ">": "greater"}
_TEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"} | {s: f"\\text{name}{{}}" for s, name in _COMMANDS.items()}
)
_IN_ADDRESS = str.maketrans({"{": "%7B", "}": "%7D", "\\": "%5C", " ": "%20"})


class _BibtexWriter(Writer):  # type: ignore[misc]
    def _encode(self, text: str) -> str:
        """Values come escaped: pybtex would escape addresses too, and leave braces and dollars be."""
        return text

    def quote(self, text: str) -> str:
        return f"{{{text}}}"


class _RisWriter(rispy.RisWriter):  # type: ignore[misc]
    NEWLINE = "\r\n"

    def set_header(self, count: int) -> str:
        """A number before each record is no part of RIS."""
        return ""


def to_bibtex(review: Review) -> str:
    entries = {key: _entry(paper, _note(review, paper)) for key, paper in _keyed(review)}
    return str(_BibtexWriter().to_string(BibliographyData(entries)))


def to_ris(review: Review) -> str:
    records = []
    for key, paper in _keyed(review):
        kind, venue = _RIS[kind_of(paper)]
        fields = {
            "type_of_reference": kind,
            "id": key,
            "title": paper.title,
            "year": str(paper.year or ""),
            venue: venue_of(paper),
            "volume": paper.volume or "",
            "number": paper.issue or "",
            **dict(zip(("start_page", "end_page"), pages_of(paper), strict=False)),
            "type_of_work": "Preprint" if kind_of(paper) == "preprint" else "",
            "doi": paper.doi or "",
            "abstract": paper.abstract,
        }
        lists = {
            "authors": [_ris_name(name) for name in authors_of(paper)],
            "urls": [link_of(paper) or ""],
            "notes": [_note(review, paper)],
        }
        record = {field: one_line(text) for field, text in fields.items() if one_line(text)}
        records.append(record | {field: list(map(one_line, texts)) for field, texts in lists.items() if any(texts)})
    return str(rispy.dumps(records, implementation=_RisWriter))


def _keyed(review: Review) -> Iterator[tuple[str, Paper]]:
    """Keys such as "mnih2013playing", in the order of the reference list."""
    papers = {paper.id: paper for paper in review.papers}
    used: Counter[str] = Counter()
    for paper in (papers[key] for key in Citations(review.papers).in_order()):
        author = next((name.family for name in authors_of(paper)), "")
        word = next((word for word in words(paper.title) if word not in STOPWORDS), "")
        key = unicodedata.normalize("NFKD", f"{author[:30]}{paper.year or ''}{word[:30]}").casefold()
        key = re.sub("[^a-z0-9]", "", key) or "paper"
        used[key] += 1
        yield (key if used[key] == 1 else f"{key}-{used[key]}"), paper


def _note(review: Review, paper: Paper) -> str:
    return " ".join([f"{mark.capitalize()}." for mark in cautions(paper)] + [SAMPLE_NOTICE] * review.sample)


def _entry(paper: Paper, note: str) -> Entry:
    kind, venue = _BIBTEX[kind_of(paper)]
    fields = {
        "title": _title(paper.title),
        "year": str(paper.year or ""),
        venue: _tex(venue_of(paper)),
        "volume": _tex(paper.volume or ""),
        "number": _tex(paper.issue or ""),
        "pages": _tex("--".join(pages_of(paper))),
        "doi": _address(paper.doi),
        "eprint": _address(paper.arxiv_id),
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "url": _address(link_of(paper)),
        "note": _tex(note),
    }
    people = [_person(name) for name in authors_of(paper)]
    return Entry(kind, {name: text for name, text in fields.items() if text}, {"author": people} if people else {})


def _tex(text: str) -> str:
    return one_line(text).translate(_TEX)


def _address(text: str | None) -> str:
    return one_line(text or "").translate(_IN_ADDRESS)


def _title(title: str) -> str:
    """Braces keep the capitals of acronyms, and of names where the title is not capitalised throughout."""
    found = one_line(title).split()
    long = [word for word in found[1:] if len(word) > 3]
    sentence = sum(word[0].isupper() for word in long) * 2 <= len(long)

    def kept(place: int, word: str) -> bool:
        return any(map(str.isupper, word if sentence and place else word[1:])) or (place > 0 and word[1:2] == "-")

    # A command straight after a brace would make BibTeX take the group for one letter.
    return " ".join(
        f"{{{'{}' * _tex(word).startswith(chr(92))}{_tex(word)}}}" if kept(place, word) else _tex(word)
        for place, word in enumerate(found)
    )


def _person(name: Name) -> Person:
    """Braces keep a name of several words, or an organisation's, from being split."""
    family = _tex(name.family)
    whole = f"{{{family}}}" if re.search(r"[\s,]", family) else family
    return Person(first=_tex(name.given), prelast=name.particle, last=whole, lineage=name.suffix)


def _ris_name(name: Name) -> str:
    """A closing comma marks a name that is not to be split."""
    return ", ".join(filter(None, [name.surname, name.given, name.suffix])) if name.given else f"{name.surname},"
