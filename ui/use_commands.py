"""The commands that work with a finished review. Like the others, they import what they need when they run."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ..services.errors import BadInput
from .flags import Budget, Cluster, Json, Model, Out, RunName, Xmpp, Yes


def ask(
    run: Annotated[str | None, typer.Argument(help="The run's folder, or the start of its name.")] = None,
    question: Annotated[
        str | None, typer.Argument(help="In quotes. It may also ask for a reading plan, a trace or the gaps.")
    ] = None,
    paper: Annotated[
        str | None, typer.Option(metavar="NAME", help="Ask one paper: its id, short name or the start of its title.")
    ] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Show how the answer was found.")] = False,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Keep a note of yours in the run.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Show the conversation and the notes.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Fetch no missing paper.")] = False,
    papers: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="With --batch and no run: a file or folder to ask. Repeatable."),
    ] = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON lines of {question, paper}; paper is optional.")
    ] = None,
    model: Model = None,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
) -> None:
    """Ask a finished review's papers; the answer cites paper and page."""
    from ..services.settings import load_settings

    if papers or batch:
        if not (papers and batch) or run or paper or steps or note or history:
            raise BadInput('Write either `litdeck ask RUN "QUESTION"` or `litdeck ask --papers PATH --batch FILE`.')
        from .asking import ask_batch

        ask_batch(papers, batch, load_settings())
        return
    if run is None or [question is not None, note is not None, history].count(True) != 1:
        raise BadInput('Give a run and one of "QUESTION", --note TEXT and --history. `litdeck runs` lists runs.')
    from ..services.answering.requests import Request
    from .uses import show_history, show_reply

    settings = load_settings(model=model, out=out, xmpp=xmpp)
    if history:
        show_history(run, settings, as_json=json)
    elif note is not None:
        show_reply(run, Request(text=note, use="note"), settings, as_json=json)
    else:
        show_reply(run, Request(text=question or "", paper=paper, offline=offline), settings, as_json=json, steps=steps)


def plan(
    run: RunName,
    target: Annotated[
        str, typer.Option(metavar="PAPER", help="A paper's id, short name or the start of its title, or a topic.")
    ],
    known: Annotated[str, typer.Option(metavar="TEXT", help="What you know already, in words.")] = "",
    model: Model = None,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
) -> None:
    """List what to read before a paper, foundations first, and draw it into the run's folder."""
    from ..services.answering.requests import Request
    from ..services.settings import load_settings
    from .uses import show_reply

    request = Request(text=target, use="plan", known=known)
    show_reply(run, request, load_settings(model=model, out=out, xmpp=xmpp), as_json=json)


def trace(
    run: RunName,
    concept: Annotated[str, typer.Argument(help="A term or an idea, in quotes.")],
    model: Model = None,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
) -> None:
    """Follow a concept through a review's papers by date, with quote and page."""
    from ..services.answering.requests import Request
    from ..services.settings import load_settings
    from .uses import show_reply

    show_reply(run, Request(text=concept, use="trace"), load_settings(model=model, out=out, xmpp=xmpp), as_json=json)


def gaps(run: RunName, model: Model = None, out: Out = None, xmpp: Xmpp = None, json: Json = False) -> None:
    """List the open problems that a review's papers state, and the later papers that take them up."""
    from ..services.answering.requests import Request
    from ..services.settings import load_settings
    from .uses import show_reply

    show_reply(run, Request(use="gaps"), load_settings(model=model, out=out, xmpp=xmpp), as_json=json)


def add(
    run: RunName,
    items: Annotated[
        list[str] | None, typer.Argument(help="Files, folders, DOIs, arXiv ids, or the addresses of web pages.")
    ] = None,
    papers: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A file or folder of your own. Repeatable.")
    ] = None,
    yes: Yes = False,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
    cluster: Cluster = None,
    budget: Budget = None,
) -> None:
    """Add papers to a finished review, and write its report and deck again."""
    from ..services.settings import load_settings
    from .growing import add_to

    settings = load_settings(out=out, xmpp=xmpp, cluster=cluster, budget=budget)
    add_to(run, [*(items or []), *(papers or [])], settings, yes=yes, as_json=json)


def update(
    run: RunName,
    yes: Yes = False,
    out: Out = None,
    xmpp: Xmpp = None,
    json: Json = False,
    cluster: Cluster = None,
    budget: Budget = None,
) -> None:
    """Repeat a finished review's searches, read what is new, and say what changed."""
    from ..services.settings import load_settings
    from .growing import bring_up_to_date

    settings = load_settings(out=out, xmpp=xmpp, cluster=cluster, budget=budget)
    bring_up_to_date(run, settings, yes=yes, as_json=json)


COMMANDS: tuple[Callable[..., None], ...] = (ask, plan, trace, gaps, add, update)
