"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

RunName = Annotated[str, typer.Argument(help="The run's folder, or the start of its name.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where run folders go.", show_default="knowledge_bases")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Pass every gate without asking.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Xmpp = Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Use this XMPP server, not the embedded one.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Parse and embed on this Dask scheduler, such as tcp://host:8786.")
]
Budget = Annotated[
    float | None, typer.Option(metavar="USD", help="Stop, resumably, before the run's model calls cost more.")
]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="A LiteLLM model name, such as ollama/llama3.2.")]
Slides = Annotated[int | None, typer.Option(metavar="N", help="The deck's length.", show_default="15")]
SlidesPerPaper = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=20, help="Make a journal-club deck, paper by paper.")
]
Template = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own .pptx or .potx for the deck.")]
Style = Annotated[
    str | None, typer.Option(metavar="STYLE", help="A CSL style's name, or a .csl file.", show_default="apa")
]
Records = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="An export: RIS, BibTeX, CSV, .xlsx, .nbib and others. Repeatable."),
]
Include = Annotated[list[str] | None, typer.Option(metavar="WORDS", help="What a paper must be about. Repeatable.")]
Exclude = Annotated[list[str] | None, typer.Option(metavar="WORDS", help="What rules a paper out. Repeatable.")]
StrictnessFlag = Annotated[
    str | None, typer.Option("--strictness", metavar="LEVEL", help="Of screening: loose, normal or strict.")
]
