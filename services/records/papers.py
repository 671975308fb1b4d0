"""From a record's fields, as they were written, to a paper."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

from ..decoding import ungarbled
from ..sources.identifiers import arxiv_id_in, bare_doi
from ..sources.models import RECORDS_SOURCE, Paper
from ..text import one_line
from .authors import authors_in
from .models import Entry, Field

_INLINE = re.compile(
    r"</?(?:jats:|mml:)?(?:i|b|u|em|strong|su[bp]|inf|scp?|italic|bold|span|math|m[ion])"
    r"(?: [^<>=]*=[^<>]*)?>",
    re.I,
)
_JOINT = re.compile(r"(?<!\bal)\.; (?=[A-Z][a-z]* [a-z])")  # some exports put a semicolon between an abstract's parts
_BLOCK = re.compile(r"</?(?:jats:[\w-]+|mml:\w+|p|br|div|h\d|title|sec|abstracttext)(?: [^<>=]*=[^<>]*)? ?/?>", re.I)
_ENTITY = re.compile(r"&(?:amp;)?(#?\w{2,8};)")
_NOTHING = re.compile(
    r"\[?(?:no (?:abstract|title)(?: is)?(?: available)?|(?:abstract )?not available)\.?\]?"
    r"|#?n/?a|nan|null|none|[-–—?.]+",
    re.I,
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_GROUPED = re.compile(r"(\d{1,3}(?:[,.'’ ]\d{3})+|\d+)(?:[.,]00?)?")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d\d?)")
_URL = re.compile(r"https?://[^\s<>\"]+", re.I)
_PMID = re.compile(
    r"(?:^(?:pmid|pubmed|medline):? ?|pubmed\.ncbi\.nlm\.nih\.gov/|nih\.gov/pubmed/)(\d{1,9})\b", re.I | re.M
)
_PMCID = re.compile(r"(?:^|^pmcid: ?|/articles/)(PMC\d+)", re.I | re.M)
_ARXIV = re.compile(r"(?:^|^arxiv preprint |^corr )arxiv: ?(\S+)|^abs/(\S+)", re.I | re.M)
_RETRACTED_TITLE = re.compile(
    r"(?i:^\[?(?:retracted|withdrawn)(?: article| paper| chapter)? ?[:\]])"
    r"|(?i:[(\[](?:retracted|withdrawn)(?: article\b|[)\]]))"
    r"|^(?:RETRACTED|WITHDRAWN) (?=[A-Z]\w*[a-z]|A )"
)
_RETRACTED_KIND = re.compile(r"(?:^|[;,] ?)(?:retracted|withdrawn)\b", re.I)
_RETRACTED_NOTE = re.compile(r"(?:^|\. )(?:retracted(?:\.|$)|retraction in:)", re.I | re.M)
_CITATION = re.compile(
    r"\. \d{4}[^;.]{0,20};(\w+)(?:\(([^()]{1,20})\))?(?::([\w-]+))?"
)  # PubMed's: 2020 Feb;63(2):10-8
_IDENTIFYING = {"title", "abstract", "authors", "year", "doi", "venue", "volume", "issue", "pages", "pmid", "url"}
_YES = frozenset({"yes", "y", "true", "1", "x", "retracted"})

_T = TypeVar("_T")


def paper_from(entry: Entry) -> Paper:
    """Its id comes from its content, so it is the same wherever the record stands."""
    urls = [url.rstrip(";,") for value in entry.every("url") for url in _URL.findall(value)]
    doi = _doi(entry, urls)
    title = ": ".join(filter(None, [_text(entry, "title"), _text(entry, "subtitle")]))
    cited = _CITATION.search(_text(entry, "citation") or "")
    paper = Paper(
        id="",
        source=RECORDS_SOURCE,
        title=title,
        abstract=_JOINT.sub(". ", " ".join(filter(None, map(_plain, dict.fromkeys(entry.best("abstract")))))),
        authors=authors_in(
            ["\n".join(map(_plain, value.split("\n"))) for value in entry.best("authors")], apart=entry.names_apart
        ),
        year=_first(_year, entry.every("year")),
        doi=doi,
        venue=_text(entry, "venue"),
        volume=_number(_text(entry, "volume")) or (cited[1] if cited else None),
        issue=_number(_text(entry, "issue")) or (cited[2] if cited else None),
        pages=_pages(entry) or (cited[3] if cited else None),
        pmid=_pmid(entry, urls),
        pmcid=_first(_pmcid, [*entry.every("pmcid", "notes"), *urls]),
        arxiv_id=_arxiv_id(entry, doi, urls),
        url=urls[0] if urls else f"https://doi.org/{doi}" if doi else None,
        retracted=bool(_RETRACTED_TITLE.search(title))
        or any(_RETRACTED_KIND.search(kind) for kind in entry.every("kind"))
        or any(_RETRACTED_NOTE.search(note) for note in entry.every("notes"))
        or any(mark.lower() in _YES for mark in entry.every("retracted")),
    )
    paper.id = f"rec-{hashlib.sha256(paper.model_dump_json(include=_IDENTIFYING).encode()).hexdigest()[:12]}"
    return paper


def _first(read: Callable[[str], _T | None], values: Iterable[str]) -> _T | None:
    return next(filter(None, map(read, values)), None)


def _text(entry: Entry, field: Field) -> str | None:
    return _first(_plain, entry.every(field))


def _plain(text: str) -> str:
    """Only known tags go, since "p<0.05 and n>10" is no markup."""
    if not text.isascii():
        text = ungarbled(text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if "<" in text:
        text = _BLOCK.sub(" ", _INLINE.sub("", text))
    text = unicodedata.normalize("NFC", one_line(text))
    return "" if _NOTHING.fullmatch(text) else text


def _number(text: str | None) -> str | None:
    """As it was before a spreadsheet made it 2,019, 2019.0 or 2.019E+03."""
    if not text or (text.isascii() and text.isdigit()):
        return text
    text = unicodedata.normalize("NFKC", text)
    if whole := _GROUPED.fullmatch(text):
        return re.sub(r"\D", "", whole[1])
    exponent = _EXPONENT.fullmatch(text)
    # With fewer digits than its exponent, the number was rounded, and would be another paper's PubMed id.
    return exponent[1] + exponent[2][: int(exponent[3])] if exponent and len(exponent[2]) >= int(exponent[3]) else text


def _year(text: str) -> int | None:
    match = _YEAR.search(_number(one_line(text)) or "")
    return int(match[1]) if match else None


def _pages(entry: Entry) -> str | None:
    first, last = _number(_text(entry, "pages")), _number(_text(entry, "last_page"))
    if not first:
        return None
    first = re.sub(r" ?[-–—]+ ?", "-", first)
    return first.strip("-") if "-" in first or last in (None, first, "+", "&") else f"{first}-{last}"


def _doi(entry: Entry, urls: list[str]) -> str | None:
    noted = [line for note in entry.every("notes") for line in note.split("\n") if line.lower().startswith("doi:")]
    links = [url for url in urls if re.match(r"https?://(?:dx\.|www\.)?doi\.org/", url)]
    doi = _first(bare_doi, [*map(_plain, entry.every("doi")), *links, *noted])
    return doi.rstrip(".,;") if doi else None


def _pmid(entry: Entry, urls: list[str]) -> str | None:
    numbers = entry.every("pmid")
    # Where the database is known, so is the tag it keeps the number in. Short ones are years or running numbers.
    database = " ".join(entry.every("database")).lower()
    if re.search("scopus|embase", database):
        numbers += [number for number in entry.every("custom") if len(number) > 5]
    elif re.search(r"pubmed|medline|\bnlm\b", database):
        numbers += [number for number in entry.best("accession") if len(number) > 5]
    for number in numbers:
        if re.fullmatch(r"[1-9]\d{0,8}", digits := _number(one_line(number)) or ""):
            return digits
    return _first(lambda text: (match := _PMID.search(text)) and match[1], [*numbers, *entry.every("notes"), *urls])


def _pmcid(text: str) -> str | None:
    return match[1].upper() if (match := _PMCID.search(text)) else None


def _arxiv_id(entry: Entry, doi: str | None, urls: list[str]) -> str | None:
    given = entry.every("arxiv")
    if all("arxiv" in name.lower() for name in entry.every("database")) and entry.names_apart:
        given += entry.best("accession")
    mentioned = [
        match[1] or match[2] for text in entry.every("venue", "volume", "notes") if (match := _ARXIV.search(text))
    ]
    return _first(arxiv_id_in, [*given, doi or "", *urls, *mentioned])
