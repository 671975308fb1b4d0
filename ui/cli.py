"""The command line. Commands import what they need when they run, so that --help is quick."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..services.errors import BadInput, LitdeckError
from . import use_commands
from .flags import (
    Budget,
    Cluster,
    Exclude,
    Include,
    Json,
    Model,
    Out,
    Records,
    RunName,
    Slides,
    SlidesPerPaper,
    StrictnessFlag,
    Style,
    Template,
    Xmpp,
    Yes,
)

_ALLOCATIONS_TO_A_COLLECTION = 50_000

app = typer.Typer(
    help="A research question in; a literature review and a slide deck out, each claim checked against its page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def review(
    question: Annotated[str, typer.Argument(help="The research question, in quotes.")],
    papers: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Your own .pdf, JATS .xml, .md or .txt file, or a folder. Repeatable."),
    ] = None,
    records: Records = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="openalex, arxiv, europepmc or web. Repeatable.", show_default="all but web"),
    ] = None,
    seed: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A DOI or arXiv id to read and to follow. Repeatable.")
    ] = None,
    from_year: Annotated[int | None, typer.Option(metavar="YEAR", min=1000, max=2999, help="The first year.")] = None,
    to_year: Annotated[int | None, typer.Option(metavar="YEAR", min=1000, max=2999, help="The last year.")] = None,
    min_citations: Annotated[int | None, typer.Option(metavar="N", min=0, help="The fewest citations.")] = None,
    open_access: Annotated[bool, typer.Option("--open-access", help="Find only papers that are free to read.")] = False,
    include: Include = None,
    exclude: Exclude = None,
    strictness: StrictnessFlag = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Ask no source; read only --papers and --records.")
    ] = False,
    max_papers: Annotated[
        int | None, typer.Option(metavar="N", help="How many found papers to read, beside your own.", show_default="10")
    ] = None,
    slides: Slides = None,
    minutes: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=240, help="The talk's length: three slides to four minutes.")
    ] = None,
    slides_per_paper: SlidesPerPaper = None,
    template: Template = None,
    citation_style: Style = None,
    model: Model = None,
    yes: Yes = False,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
    cluster: Cluster = None,
    budget: Budget = None,
) -> None:
    """Find, screen and read the papers on a question; write the review and the deck."""
    from ..services.head_start import head_start
    from ..services.settings import load_settings

    if slides and minutes:
        raise BadInput("--slides and --minutes both set the deck's length. Leave out one of the two.")
    settings = load_settings(
        max_papers=max_papers,
        strictness=strictness,
        slides=slides,
        citation_style=citation_style,
        model=model,
        out=out,
        xmpp=xmpp,
        cluster=cluster,
        budget=budget,
    )
    with head_start():
        from ..services.questions.models import Limits
        from ..services.stages.starting import Request
        from .reviews import begin

        request = Request(
            question=question,
            papers=papers or [],
            records=records or [],
            sources=source or [],
            seeds=seed or [],
            limits=Limits(from_year=from_year, to_year=to_year, min_citations=min_citations, open_access=open_access),
            include=include or [],
            exclude=exclude or [],
            offline=offline,
            slides_per_paper=slides_per_paper,
            minutes=minutes,
            template=template,
        )
        begin(request, settings, yes=yes, as_json=json)


@app.command()
def demo(
    slides: Slides = None,
    slides_per_paper: SlidesPerPaper = None,
    template: Template = None,
    citation_style: Style = None,
    model: Model = None,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
    cluster: Cluster = None,
    budget: Budget = None,
) -> None:
    """Review seven invented sample papers. Needs no source and no key, and asks nothing."""
    from ..services.head_start import head_start
    from ..services.settings import load_settings

    # A model set for other work is not used unasked: the demo is meant to cost nothing.
    settings = load_settings(
        slides=slides, citation_style=citation_style, out=out, xmpp=xmpp, cluster=cluster, budget=budget
    )
    settings = settings.model_copy(update={"model": model, "vision_model": None})
    with head_start():
        from ..services.demo.catalogue import DEMO_QUESTION, sample_papers
        from ..services.stages.starting import Request
        from .reviews import begin

        request = Request(
            question=DEMO_QUESTION,
            papers=sample_papers(),
            offline=True,
            slides_per_paper=slides_per_paper,
            template=template,
        )
        begin(request, settings, yes=True, as_json=json)


@app.command()
def ui(
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="The port.", show_default="7860, or the next free")
    ] = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback requires a login.")] = "127.0.0.1",
    out: Out = None,
) -> None:
    """Serve the app, to ask, watch, steer and download in a browser."""
    from ..services.settings import load_settings
    from .app.serving import serve

    serve(load_settings(out=out), host, port)


@app.command()
def resume(
    run: RunName,
    yes: Yes = False,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
    cluster: Cluster = None,
    budget: Budget = None,
) -> None:
    """Go on from a run's last finished step, or from the gate at which it waits."""
    from ..services.head_start import head_start
    from ..services.settings import load_settings

    settings = load_settings(out=out, xmpp=xmpp, cluster=cluster, budget=budget)
    with head_start():
        from ..services.runs.library import find_run
        from .reviews import carry_on

        carry_on(find_run(run, settings.out), settings, yes=yes, as_json=json)


@app.command()
def runs(out: Out = None, json: Json = False) -> None:
    """List the run folders, newest first."""
    from ..services.runs.library import list_runs
    from ..services.settings import load_settings
    from .listings import show_runs

    folder = load_settings(out=out).out
    show_runs(list(list_runs(folder)), folder, as_json=json)


@app.command()
def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Remove every entry. Models and runs stay.")] = False,
    keep_mb: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Remove what was used longest ago, down to this size.")
    ] = None,
    json: Json = False,
) -> None:
    """Show how large the caches of downloads, parses and vectors are, or make them smaller."""
    from ..services.settings import load_settings
    from .caches import show_caches

    show_caches(load_settings(), keep_mb=0 if clear else keep_mb, as_json=json)


for use in use_commands.COMMANDS:
    app.command()(use)


@app.command()
def screen(
    question: Annotated[str, typer.Argument(help="The question, topic or review title, in quotes.")],
    records: Records = None,
    include: Include = None,
    exclude: Exclude = None,
    strictness: StrictnessFlag = None,
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The CSV with your keep and drop decisions, to learn from.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write every record and its decision here.")] = None,
    ris: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the included and unsure ones here.")] = None,
    model: Model = None,
    json: Json = False,
    cluster: Cluster = None,
    budget: Budget = None,
) -> None:
    """Rank exported records, and give each a decision and a reason."""
    from ..services.settings import load_settings
    from .screening import screen_records

    screen_records(
        question,
        records or [],
        load_settings(strictness=strictness, model=model, cluster=cluster, budget=budget),
        include=include or [],
        exclude=exclude or [],
        decisions=decisions,
        csv=csv,
        ris=ris,
        as_json=json,
    )


@app.command()
def parse(
    file: Annotated[Path, typer.Argument(help="A .pdf, JATS .xml, .md or .txt file.")],
    figures: Annotated[Path | None, typer.Option(metavar="DIR", help="Crop the figures into this folder.")] = None,
    json: Json = False,
) -> None:
    """Read one paper as a review would, and print it as Markdown or JSON."""
    from ..services.settings import load_settings
    from .parsing import show_parse

    show_parse(file, load_settings(), figures, as_json=json)


@app.command()
def check(
    batch: Annotated[Path, typer.Option(metavar="FILE", help="JSON lines of {claim, evidence}.")],
    model: Model = None,
) -> None:
    """Check claims against their evidence, and print a verdict for each line."""
    from ..services.settings import load_settings
    from .checking import check_batch

    check_batch(batch, load_settings(model=model))


@app.command()
def mcp(out: Out = None, model: Model = None, xmpp: Xmpp = None) -> None:
    """Serve reviews and their uses to an assistant, over MCP on standard input and output."""
    from .mcp_server import serve

    serve(out, model, xmpp)


@app.command()
def doctor(
    model: Model = None, offline: Annotated[bool, typer.Option("--offline", help="Ask no source.")] = False
) -> None:
    """Try each part that a review needs, and say how to mend what does not work."""
    from ..services.settings import load_settings
    from .doctor import examine

    raise typer.Exit(0 if examine(load_settings(model=model), offline) else 1)


def main(arguments: list[str] | None = None) -> None:
    # Imports make many objects and no garbage: collecting less often, and not at the exit, saves about a second.
    gc.set_threshold(_ALLOCATIONS_TO_A_COLLECTION)
    atexit.register(gc.freeze)
    try:
        app(args=arguments, prog_name="litdeck")
    except Exception as error:
        if os.environ.get("LITDECK_DEBUG"):
            raise
        known = isinstance(error, LitdeckError | OSError)
        surprise = f"Unexpected {type(error).__name__}: {error}. Set LITDECK_DEBUG=1 to see where."
        print(error if known else surprise, *getattr(error, "__notes__", []), sep="\n", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, LitdeckError) else 1)
