"""What an invented paper says. The demo's papers are the TOML files in papers/."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel


class Chart(BaseModel):
    caption: str
    kind: Literal["bars", "lines"]
    x_label: str
    y_label: str
    x: list[str]
    series: dict[str, list[float]]


class DataTable(BaseModel):
    caption: str
    rows: list[list[str]]


class SamplePaper(BaseModel):
    title: str
    authors: list[str] = ["Author A"]
    year: int = 2020
    journal: str = "Sample Journal of Urban Climate"
    columns: Literal[1, 2] = 2
    abstract: str = ""
    body: str = ""  # a line each: "# heading", "## subheading", "[Figure 1]", "[Table 1]" or a paragraph
    figures: list[Chart] = []
    tables: list[DataTable] = []
    references: list[str] = []


def demo_papers() -> dict[str, SamplePaper]:
    """By the stem of their file."""
    files = sorted(Path(__file__).with_name("papers").glob("*.toml"))
    return {file.stem: SamplePaper(**tomllib.loads(file.read_text(encoding="utf-8"))) for file in files}
