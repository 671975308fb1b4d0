"""What reading an export gives, and what its formats have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from ..sources.models import Paper

Field = Literal[
    "title",
    "subtitle",
    "abstract",
    "authors",
    "year",
    "doi",
    "venue",
    "volume",
    "issue",
    "pages",
    "last_page",
    "pmid",
    "pmcid",
    "arxiv",
    "url",
    "kind",
    "retracted",
    "accession",
    "custom",
    "citation",
    "database",
    "notes",
]
Layout = Mapping[Field, Sequence[str]]  # the tags or columns that hold each field, best first


class Problem(BaseModel):
    line: int  # from 1; the row, in a workbook
    reason: str
    kept: bool = False  # the record is among the papers, though part of it may be missing

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


class RecordFile(BaseModel):
    format: str = ""
    papers: list[Paper]  # one for each record, in the file's order
    problems: list[Problem] = []


@dataclass(frozen=True, slots=True)
class Entry:
    """A record as it was written: for each field, the values of each tag that holds it, best tag first."""

    line: int
    values: Mapping[Field, list[list[str]]]
    flaw: str | None = None
    names_apart: bool = False  # each value of "authors" is one name, not a list

    def every(self, *fields: Field) -> list[str]:
        return [value for field in fields for values in self.values.get(field, ()) for value in values]

    def best(self, field: Field) -> list[str]:
        return self.values[field][0] if field in self.values else []


def by_field(tags: Mapping[str, list[str]], layout: Layout) -> dict[Field, list[list[str]]]:
    return {field: held for field, names in layout.items() if (held := [tags[name] for name in names if name in tags])}
