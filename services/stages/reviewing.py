"""Putting the checked claims together as a review, with an account of every paper."""

from collections.abc import Iterator

from ..claims.models import Claim, Detail, Extras, Profile
from ..files import write_atomically
from ..growth.models import last_revised
from ..reading.models import Document
from ..runs.folder import RunFolder
from ..sources.models import Paper
from ..steering.standing import selection_of
from ..text import counted
from ..writing.flow_counts import count_flow
from ..writing.models import Account, PaperFigure, Review, Skipped
from ..writing.reach import FEWEST_PAPERS, SMALLEST_SHARE, is_thin
from ..writing.results import analysis_of, final_report_of
from .across import themes_for
from .run import Run

FEW_PAPERS, FEW_SHARE = FEWEST_PAPERS, SMALLEST_SHARE  # the names that other programs import
_MOST_NAMED = 5  # papers that each get a warning of their own


def unread_papers(folder: RunFolder) -> list[Skipped]:
    ledger = folder.ledger.load()
    readings = [(candidate.paper, folder.reading(candidate.paper.id).load()) for candidate in ledger.chosen()]
    return ledger.unreadable + [
        Skipped(name=paper.title, reason="; ".join(dict.fromkeys(reading.failures)), url=paper.url)
        for paper, reading in readings
        if reading.outcome == "lost"
    ]


def _account(
    run: Run, papers: list[Paper], cited: set[str], claims_dropped: int, claims_removed: int, claims_replaced: int
) -> Account:
    folder = run.folder
    ledger, searches, skipped = folder.ledger.load(), folder.searches.load(), unread_papers(folder)
    flow, own = count_flow(ledger, searches, papers, cited), len(run.manifest.inputs)
    flow.screening_model = run.options.model
    flow.seen_by_user = any(made.gate == "papers" and made.by == "user" for made in folder.decisions.load())
    return Account(
        searches=searches,
        found=flow.identified - own,
        own=own,
        duplicates=len(ledger.duplicates),
        excluded=sum(not candidate.chosen and not candidate.in_reserve for candidate in ledger.candidates),
        not_chosen=sum(candidate.in_reserve for candidate in ledger.candidates),
        unread=len(skipped),
        included=len(papers),
        flow=flow,
        skipped=skipped,
        claims_dropped=claims_dropped,
        claims_removed=claims_removed,
        claims_replaced=claims_replaced,
    )


def _figures(paper: str, document: Document) -> Iterator[PaperFigure]:
    for figure in document.figures:
        if figure.image:
            image = f"figures/{paper}/{figure.image}"
            yield PaperFigure(paper=paper, image=image, **figure.model_dump(exclude={"image"}))
    for table in document.tables:
        if table.rows:
            yield PaperFigure(paper=paper, label=table.label, caption=table.caption, page=table.page, rows=table.rows)


def _profile(paper: str, extras: Extras, main_finding: Claim | None, struck: set[str]) -> Profile:
    """Nothing is taken from a sentence that the user struck out."""
    profile = extras.profile or Profile(paper=paper)
    design, data = (it if it and it.source.quote not in struck else None for it in (profile.design, profile.data))
    result = Detail(text=main_finding.text, source=main_finding) if main_finding else None
    return profile.model_copy(update={"design": design, "data": data, "result": result})


def _warn_of_thin_evidence(run: Run, papers: list[Paper], claims: list[Claim]) -> None:
    cited = {claim.paper for claim in claims}
    silent = [f"“{paper.title}”" for paper in papers if paper.id not in cited]
    if len(silent) > _MOST_NAMED:
        run.warn(
            f"No claim stands from {len(silent):,} papers, so the review does not cite them. "
            "The report lists them under Method."
        )
    else:
        for title in silent:
            run.warn(f"No claim stands from {title}, so the review does not cite it.")
    on_topic = sum(not paper.off_topic and paper.id in cited for paper in papers)
    if on_topic < FEW_PAPERS:
        run.warn(f"Only {counted(on_topic, 'paper')} with checked claims addressed the question: the evidence is thin.")
        return
    answering = {claim.paper for claim in claims if claim.on_question}
    direct = sum(not paper.off_topic and paper.id in answering for paper in papers)
    if is_thin(direct, on_topic):
        run.warn(
            f"A claim on the question itself was found in {f'only {direct}' if direct else 'none'} of the {on_topic} "
            "papers on its topic: the evidence for an answer is thin."
        )


async def write_review(run: Run) -> int:
    """Write the review with the claims that the user chose; return how many are left."""
    folder, research = run.folder, run.folder.research.load()
    checked = [folder.checked(paper.id).load() for paper in research.papers]
    extras, selection = {paper.id: folder.extras(paper.id).load() for paper in research.papers}, selection_of(folder)
    claims, remarks, removed = selection.claims(), selection.remarks(), selection.removed()
    steering = folder.steering.load()
    if steering.warnings_before_writing is None:
        folder.steering.save(steering.model_copy(update={"warnings_before_writing": len(run.manifest.warnings)}))
    folder.claims.save(claims + remarks)
    if not claims:
        return 0
    cited = {claim.paper for claim in claims}
    papers = research.papers
    if all(paper.off_topic for paper in papers if paper.id in cited):
        run.warn("None of the papers seems to address the question directly. They are reported for what they do say.")
        papers = [paper.model_copy(update={"off_topic": False}) for paper in papers]
    _warn_of_thin_evidence(run, papers, claims)
    if replaced := sum(extra.replaced for extra in extras.values()):
        run.warn(
            f"The model's wording of {counted(replaced, 'claim')} failed the check; the paper's own stands instead."
        )
    if edited := [claim for claim in claims + remarks if claim.id in selection.wordings]:
        run.warn(f"The reviewer reworded {counted(len(edited), 'claim')}; each passed the check against its quote.")
    by_model = any(claim.written_by == "model" for claim in claims)
    dropped = sum(len(result.dropped) for result in checked) - replaced
    main = {claim.paper: claim for claim in reversed(claims) if claim.kind == "finding"}
    struck = {claim.quote for claim in removed}
    grouped = [paper for paper in papers if paper.id in cited and not paper.off_topic]
    set_aside = {claim.id for claim in removed}
    review = Review(
        understanding=folder.understanding.load(),
        date=last_revised(folder).date(),
        model=run.options.model if by_model else None,
        sample=research.notice is not None,
        papers=papers,
        claims=claims,
        alternatives=[claim for claim in selection.unplaced() if claim.id not in set_aside],
        remarks=remarks,
        cites=folder.relations.load().cites,
        profiles=[_profile(paper, extra, main.get(paper), struck) for paper, extra in extras.items()],
        figures=[figure for paper in papers for figure in _figures(paper.id, folder.document(paper.id).load())],
        themes=await themes_for(run, grouped),
        account=_account(run, papers, cited, dropped, len(removed), replaced),
        warnings=run.manifest.warnings,
    )
    save_review(folder, review)
    return len(claims)


def save_review(folder: RunFolder, review: Review) -> None:
    write_atomically(folder.path / "analysis.json", analysis_of(review).model_dump_json(indent=2))
    write_atomically(folder.path / "final_report.json", final_report_of(review).model_dump_json(indent=2))
    folder.review.save(review)
