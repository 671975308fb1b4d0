"""BibTeX and biblatex, with the liberties that databases take: odd keys, spaces in field names, bare % and &."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any

from ..errors import BadInput
from .models import Entry, Layout, Problem, by_field

_LAYOUT: Layout = {
    "title": ["title"],
    "subtitle": ["subtitle"],
    "abstract": ["abstract", "abstractnote"],
    "authors": ["author", "authors"],
    "year": ["year", "date", "issue_date"],
    "doi": ["doi"],
    "venue": ["journal", "journaltitle", "booktitle", "shortjournal", "school", "institution"],
    "volume": ["volume"],
    "issue": ["number", "issue"],
    "pages": ["pages", "article-number", "articleno", "eid"],
    "pmid": ["pmid", "pubmed_id", "pubmed-id", "pubmedid"],
    "pmcid": ["pmcid", "pmc"],
    "arxiv": ["arxivid", "arxiv"],
    "url": ["url", "howpublished", "link"],
    "kind": ["type", "document_type", "pubstate", "note"],
    "accession": ["eprint"],
    "database": ["eprinttype", "archiveprefix"],
    "notes": ["note", "annote"],
}
_VERBATIM = frozenset({"doi", "url", "link", "howpublished", "eprint"})
_WANTED = frozenset(name for names in _LAYOUT.values() for name in names)
_MAX_MACRO = 10_000  # characters; macros that double each other would fill the memory
_MAX_EXPANSION = 10  # times the file's length, for all uses of macros together

# IEEE Xplore starts an entry right after the brace that ends the one before.
_START = re.compile(r"(?:^[ \t]*|(?<=\})[ \t,]{0,4})@[ \t]*([A-Za-z]+)\s{0,4}([{(])", re.M)
_KEY = re.compile(r"[^,=]*+,|[^,=})]*+(?=[})]\s*$)")
_STRAY_TITLE = re.compile(r"^[ \t]*title[ \t]*=", re.I | re.M)
_GAP = re.compile(r"(?:[\s,]|%.*)*+")
_NAME = re.compile(r"([^={}\",\n]+)=\s*")
_BARE = re.compile(r"[^\s,#{})\"]*")
_JOIN = re.compile(r"\s*#\s*")
_DELIMITER = re.compile(r'\\.|[{}"]', re.S)
_AND = re.compile(r"[{}]|(?<=\s)and(?=\s)", re.I)
_COMMAND = re.compile(r"\\[A-Za-z]+|\\.")
_SIGNS = {
    r"\textbackslash": "\\",
    r"\textasciitilde": "~",
    r"\textasciicircum": "^",
    r"\textless": "<",
    r"\textgreater": ">",
    r"\textbar": "|",
    r"\textbraceleft": "{",
    r"\textbraceright": "}",
    r"\textquotesingle": "'",
    r"\textquotedbl": '"',
    r"\LaTeX": "LaTeX",
    r"\TeX": "TeX",
    **{f"\\{sign}": sign for sign in "&%$#_{}"},
}
_MARKUP = re.compile(
    r"""\\(?:[`'^"~=.]|[uvHcdbrkt](?![A-Za-z]))\s?(?:\{\\?[A-Za-z]?\}|\\[ij]\b\s?|[A-Za-z])"""  # an accent
    r"|\$(?=[^$]{0,80}[\\^_])[^$]{1,200}\$|\$[^$\s]{1,20}\$(?!\d)"  # a formula, not two prices
    r"|\\[A-Za-z]+\s?|\\.|[{}]|---?|``|''|(?<=[\w.])~"
)
_DOTLESS = re.compile(r"(?<=.)\\([ij])\b ?")  # under an accent, where Unicode wants the ordinary letter
_PLAIN = {"{": "", "}": "", "--": "–", "---": "—", "``": "“", "''": "”", "~": " "}


class _Broken(Exception):
    pass


class _Macros:
    """What @string has defined."""

    def __init__(self, file_length: int) -> None:
        self._texts: dict[str, str] = {}
        self._room = _MAX_EXPANSION * max(file_length, 10 * _MAX_MACRO)

    def define(self, fields: dict[str, str]) -> None:
        if any(len(text) > _MAX_MACRO for text in fields.values()):
            raise BadInput(f"has a @string of more than {_MAX_MACRO:,} characters. Remove it, or export as RIS")
        self._texts |= fields

    def expanded(self, word: str) -> str:
        text = self._texts.get(word.lower(), word)
        self._room -= len(text)
        if self._room < 0:
            raise BadInput(f"has @string macros that expand to over {_MAX_EXPANSION} times its size. Export it as RIS")
        return text


def bibtex_start(text: str) -> int | None:
    start = _START.search(text)
    return text.count("\n", 0, start.start()) + 1 if start else None


def bibtex_entries(text: str) -> Iterator[Entry | Problem]:
    """An entry ends where the next starts, so an unclosed brace spoils only its own."""
    macros = _Macros(len(text))
    starts = (start for start in _START.finditer(text) if not _commented_out(text, start.start()))
    line, counted_to = 1, 0
    for start, following in pairwise(chain(starts, [None])):
        assert start is not None
        end = following.start() if following else len(text)
        line += text.count("\n", counted_to, start.start())
        counted_to = start.start()
        kind, body = start[1].lower(), text[start.end() : end]
        if kind in ("comment", "preamble"):
            continue
        key = None if kind == "string" else _KEY.match(body)
        try:
            fields, closed = _fields(body, key.end() if key else 0, macros)
        except _Broken as error:
            yield Problem(line=line, reason=str(error))
            continue
        if kind == "string":
            macros.define(fields)
        else:
            tags = {
                name: _texts(name, value) for name, value in fields.items() if name in _WANTED and value.strip("{} ")
            }
            yield Entry(line, by_field(tags, _LAYOUT), names_apart=True)
        if stray := _STRAY_TITLE.search(body, closed):
            at = line + text.count("\n", start.start(), start.end() + stray.start())
            yield Problem(line=at, reason="this title is in no entry: a line such as @article{key, is missing above it")


def _commented_out(text: str, at: int) -> bool:
    return text[max(0, at - 200) : at].rpartition("\n")[2].lstrip().startswith("%")


def _fields(body: str, at: int, macros: _Macros) -> tuple[dict[str, str], int]:
    """The entry's fields, and where it ends."""
    fields: dict[str, str] = {}
    name = "the key"
    while True:
        at = gap.end() if (gap := _GAP.match(body, at)) else at
        if at == len(body):
            raise _Broken("the entry is not closed: a brace is missing, or the file is cut short")
        if body[at] in "})":
            if re.match(r"\s*,\s*[\w-]+\s*=", body[at + 1 :]):
                raise _Broken(f"there is a closing brace too many in {name}")
            return fields, at
        if not (field := _NAME.match(body, at)):
            raise _Broken(f"what follows {name} is no field: check its braces and quotes")
        name, parts = field[1].strip().lower(), []
        join: re.Match[str] | None = field
        while join:
            part, at = _value(body, join.end(), name, macros)
            parts.append(part)
            join = _JOIN.match(body, at)
        fields[name] = fields.get(name) or "".join(parts)


def _value(body: str, at: int, name: str, macros: _Macros) -> tuple[str, int]:
    opener = body[at : at + 1]
    if opener not in ("{", '"'):
        word = bare[0] if (bare := _BARE.match(body, at)) else ""
        return macros.expanded(word), at + len(word)
    depth = 0
    for mark in _DELIMITER.finditer(body, at + 1):
        if depth == 0 and mark[0] == ("}" if opener == "{" else '"'):
            return body[at + 1 : mark.start()], mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    raise _Broken(f"a brace or quote in {name} is not closed")


def _texts(name: str, value: str) -> list[str]:
    value = " ".join(value.split())
    if name in _VERBATIM:
        return [re.sub(r"\\url|\\textunderscore ?|[\\{}]", lambda mark: "_" * ("under" in mark[0]), value)]
    return [_plain(part) for part in (_names(value) if name in _LAYOUT["authors"] else [value])]


def _names(value: str) -> Iterator[str]:
    depth = start = 0
    for mark in _AND.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth == 0 and mark[0] not in "{}":
            yield value[start : mark.start()]
            start = mark.end()
    yield value[start:]


def _plain(latex: str) -> str:
    """Piece by piece: whole, a LaTeX parser takes a bare % for a comment and drops the rest of the abstract."""
    return unicodedata.normalize("NFC", _MARKUP.sub(lambda markup: _spelt(markup[0]), latex))


@lru_cache(maxsize=10_000)
def _spelt(markup: str) -> str:
    if (known := _PLAIN.get(markup, _SIGNS.get(markup.rstrip()))) is not None:
        return known
    try:
        text = str(_converter().latex_to_text(_DOTLESS.sub(r"\1", markup)))
    except Exception:  # the library raises all sorts for a command that lacks its arguments
        return _COMMAND.sub("", markup).strip("$")
    return "" if "%s" in text else text


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
