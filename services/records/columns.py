"""Which column of a table holds what, by the headings that databases and reference managers write."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ..text import squeezed, words
from .dialects import RIS, WEB_OF_SCIENCE
from .models import Entry, Field, Problem

HEADER_ROWS = 50  # some databases describe the search above the table
MAX_COLUMNS = 1_000

_HEADINGS: dict[Field, str] = {
    "title": """title, article title, document title, item title, paper title, primary title, study title, record title,
        title primary, titles, titel, titre, titulo, titolo, 标题, 题名, publication title, display name""",
    "abstract": """abstract, abstract note, abstract text, abstracts, notes abstract, article abstract, paper abstract,
        summary, brief summary, zusammenfassung, resume, resumen, resumo, 摘要, description""",
    "authors": """author full names, authors, author, author names, author name, authors primary, first authors,
        authorships author display name, author string, contributors, creators, creator, autor, autoren, autores,
        auteur, auteurs, 作者, first author, corporate author""",
    "year": """year, publication year, published year, pub year, year published, year of publication,
        publication date, date published, pub date, published, date, cover date, date of publication,
        jahr, annee, ano""",
    "doi": "doi, doi link, doi url, item doi, article doi, digital object identifier",
    "venue": """journal, source title, publication title, journal book, journal title, source title anthology title,
        journal name, venue, pub title,
        publication venue, secondary title, periodical full, primary location source display name, proceedings title,
        book title, publication, source, conference name""",
    "volume": "volume, journal volume, vol",
    "issue": "issue, journal issue, issue number, number",
    "pages": "pages, pagination, page range, page start, start page, first page, art no, article number",
    "last_page": "page end, end page, last page",
    "pmid": "pmid, pubmed id, pubmed, medline pmid, ids pmid",
    "pmcid": "pmcid, pmc id, pmc, ids pmcid",
    "arxiv": "arxiv id, arxiv, eprint",
    "url": """url, article url, link, links, urls, document url, source urls, external url, source linkout, plink,
        full text link, pdf link, dimensions url, study url""",
    "kind": "document type, publication type, publication types, doc types, type",
    "retracted": "retracted, is retracted",
    "citation": "citation",
    "notes": "extra",
}
_NAMES = {field: [squeezed(name) for name in names.split(",")] for field, names in _HEADINGS.items()}
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FILLERS = frozenset(words("of the full original english en paper article study publication record work reference dc"))
_RIS_ONLY = frozenset({"ty", "t1", "n2", "do"})


@dataclass(frozen=True)
class Header:
    cells: Sequence[str]
    columns: dict[Field, list[int]]  # best first

    def entries(self, rows: Iterable[tuple[int, Sequence[str]] | Problem]) -> Iterator[Entry | Problem]:
        for row in rows:
            if isinstance(row, Problem):
                yield row
                continue
            line, cells = row
            if any(map(str.strip, cells)) and list(cells) != list(self.cells):  # joined exports repeat the header
                yield Entry(line, self._values(cells))

    def _values(self, cells: Sequence[str]) -> dict[Field, list[list[str]]]:
        values: dict[Field, list[list[str]]] = {}
        for field, columns in self.columns.items():
            for column in columns:
                if column < len(cells) and (text := _text(cells[column])):
                    values.setdefault(field, []).append([text])
        return values


def header_in(cells: Sequence[str]) -> Header | None:
    """The row as a header, if it names a column of titles or abstracts."""
    names = [squeezed(_REMARK.sub("", cell)) if len(cell) < 100 else "" for cell in cells[:MAX_COLUMNS]]
    tags = (WEB_OF_SCIENCE if _RIS_ONLY.isdisjoint(names) else RIS).layout
    columns: dict[Field, list[int]] = {}
    for field, headings in _NAMES.items():
        wanted = [*headings, *(tag.lower() for tag in tags.get(field, ()))]
        if found := [index for heading in wanted if heading in names for index in _places(heading, names)]:
            columns[field] = found
    for field in ("title", "abstract"):
        if field not in columns and (found := [at for at in range(len(names)) if _calls(cells[at], field)]):
            columns[field] = found[:1]
    if "title" in columns:
        # "Publication Title" is the journal wherever another column holds the title.
        title = columns["title"] = columns["title"][:1]
        columns["venue"] = [index for index in columns.get("venue", []) if index not in title]
    elif not any("abstract" in name or name == "ab" for name in names) or "abstract" not in columns:
        return None
    if "sourcetitle" in names or "decision" in names:  # here "Source" names the database, not the journal
        columns["venue"] = [index for index in columns.get("venue", []) if names[index] != "source"]
    return Header(cells, {field: found for field, found in columns.items() if found})


def best_header(rows: Iterable[tuple[int, Sequence[str]]]) -> tuple[int, Header] | None:
    """The first row that names the most fields, and its number. A lone "Title" counts only at the top."""
    filled = [(number, cells) for number, cells in rows if any(map(str.strip, cells))]
    found = [
        (number, header)
        for place, (number, cells) in enumerate(filled)
        if (header := header_in(cells)) and (place == 0 or len(cells) > 1 or squeezed(cells[0]) == "title")
    ]
    return max(found, key=lambda candidate: len(candidate[1].columns), default=None)


def field_headed(cell: str) -> Field | None:
    return next((field for field, names in _NAMES.items() if squeezed(cell) in names), None)


def _calls(cell: str, field: str) -> bool:
    """A heading of someone's own, such as "Title of the study" or "Full abstract"."""
    parts = set(words(cell)) if len(cell) < 100 else set()
    return field in parts and parts - {field} <= _FILLERS


def _places(heading: str, names: list[str]) -> list[int]:
    return [index for index, name in enumerate(names) if name == heading]


def _text(cell: str) -> str:
    """Without the guards that keep a spreadsheet from taking the cell for a formula or a number."""
    cell = cell.strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if re.match(r"'(?:[=+@＝＋－＠-]|\d+$)", cell) else cell
