"""The end of a run: what was made, what was skipped and why, and where it is."""

from collections.abc import Iterator

from rich.console import Console

from ..config import Settings
from ..services.acquisition.by_hand import BY_HAND_FILE, BY_HAND_HEADING, HAND_IN_FLAG, HOW_TO_HAND_IN, to_fetch_by_hand
from ..services.deck.doubts import worth_checking
from ..services.language.hint import model_hint
from ..services.runs.folder import RunFolder
from ..services.runs.models import Manifest
from ..services.text import counted
from ..services.writing.citations import SAMPLE_NOTICE
from ..services.writing.models import Review

_MOST_LISTED = 10


def _first(lines: list[str], where: str = "the report") -> list[str]:
    rest = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], f"and {rest:,} more, in {where}"] if rest > 1 else lines


def _skipped(review: Review) -> Iterator[str]:
    account = review.account
    yield from _first([f"{paper.name}: not read: {paper.reason}" for paper in account.skipped if not paper.url])
    aside = "looks off-topic, so it was read but kept out of the findings"
    yield from _first([f"{read.title}: {aside}" for read in review.papers if read.off_topic])
    if account.duplicates:
        yield f"{counted(account.duplicates, 'duplicate')} of other records"
    if left_out := account.excluded + account.not_chosen:
        yield f"{counted(left_out, 'paper')} left out at screening, each with its reason in screening.csv"
    if account.claims_dropped:
        yield f"{counted(account.claims_dropped, 'claim')} that failed the check, with reasons in work/checked/"
    if account.claims_removed:
        yield f"{counted(account.claims_removed, 'claim')} that you dropped"


def _by_hand(review: Review) -> Iterator[str]:
    wanted = to_fetch_by_hand(review.papers, review.account.skipped)
    for paper in wanted[:_MOST_LISTED]:
        yield paper.name + (f" ({paper.url})" if paper.url else "")
        yield f"  {paper.reason}"
    if wanted[_MOST_LISTED:]:
        yield f"and {len(wanted) - _MOST_LISTED:,} more"
    if wanted:
        yield f"{HOW_TO_HAND_IN} {HAND_IN_FLAG}. The list is in {BY_HAND_FILE}."


def _model_use(manifest: Manifest) -> str:
    stages = manifest.stages.values()
    calls, cost = sum(stage.model_calls for stage in stages), sum(stage.cost_usd for stage in stages)
    tokens = sum(stage.prompt_tokens + stage.completion_tokens for stage in stages)
    price = f"${cost:.4f}" if cost else "no known cost"
    return f"{manifest.settings.model}: {counted(calls, 'call')}, {counted(tokens, 'token')}, {price}."


def show_summary(console: Console, folder: RunFolder, settings: Settings) -> None:
    review, manifest = folder.review.load(), folder.manifest.load()
    outline = folder.outline.load()
    slides = counted(len(outline.slides), "slide")
    flagged = {paper.id for paper in review.papers if paper.off_topic}
    claims = [claim for claim in review.claims if claim.paper not in flagged]
    papers = counted(len({claim.paper for claim in claims}), "paper")
    made = [
        f"report.html, .docx and .md: {counted(len(claims), 'checked claim')} from {papers}",
        f"final.pptx{' and final.pdf' if folder.pdf.exists() else ''}: {slides}",
        "references.bib and .ris, comparison.csv",
        "research.json, analysis.json, final_report.json, claims.json",
    ]
    for heading, lines in (
        ("Made", made),
        ("Skipped", list(_skipped(review))),
        (BY_HAND_HEADING, list(_by_hand(review))),
        ("Warnings", _first(manifest.warnings, "run.json")),
        ("Slides most worth checking", [f"{d.slide}. {d.title}\n     {d.reason}" for d in worth_checking(outline)]),
    ):
        if lines:
            console.print(f"\n{heading}", style="bold")
            console.print("\n".join(f"  {line}" for line in lines))
    console.print()
    if review.sample:
        console.print(SAMPLE_NOTICE, style="yellow")
    console.print(_model_use(manifest) if manifest.settings.model else model_hint(settings), style="dim")
    console.print(f"It is all in {folder.path}", style="bold")
