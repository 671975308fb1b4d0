"""analysis.json and final_report.json."""

from collections.abc import Sequence

from pydantic import BaseModel, Field, RootModel

from ..claims.models import Claim, Detail
from .blocks import plain
from .briefing import NOT_FOUND, Briefing
from .citations import SAMPLE_NOTICE
from .models import Review, Statement, Synthesis, Theme


class Sourced(BaseModel):
    text: str = NOT_FOUND
    page: int | None = None
    section: str | None = None
    quote: str | None = None


def _sourced(detail: Detail | None) -> Sourced:
    if detail is None:
        return Sourced()
    return Sourced(text=detail.text, page=detail.source.page, section=detail.source.section, quote=detail.source.quote)


class PaperAnalysis(BaseModel):
    title: str
    methodology: str
    findings: str
    future_work: str
    aim: str
    limits: str
    method_name: str | None
    design: Sourced
    data: Sourced
    main_result: Sourced
    off_topic: bool
    notice: str | None = Field(default=None, exclude_if=lambda notice: notice is None)


class Analysis(RootModel[dict[str, PaperAnalysis]]):
    """By paper id."""


class FinalReport(BaseModel):
    common_themes: str
    research_gaps: str
    suggested_future_work: str
    notice: str | None = Field(default=None, exclude_if=lambda notice: notice is None)


def analysis_of(review: Review) -> Analysis:
    briefing = Briefing(review)

    def said(claims: Sequence[Claim]) -> str:
        return " ".join(plain(briefing.cited(claim)) for claim in claims) or NOT_FOUND

    return Analysis(
        {
            paper.id: PaperAnalysis(
                title=paper.title,
                methodology=said(briefing.claims(paper.id, "method")),
                findings=said(briefing.claims(paper.id, "finding")),
                future_work=said(briefing.claims(paper.id, "future_work")),
                aim=said(briefing.claims(paper.id, "aim")),
                limits=said(briefing.claims(paper.id, "limit")),
                method_name=briefing.profile(paper.id).method_name,
                design=_sourced(briefing.profile(paper.id).design),
                data=_sourced(briefing.profile(paper.id).data),
                main_result=_sourced(briefing.profile(paper.id).result),
                off_topic=paper.off_topic,
                notice=SAMPLE_NOTICE if review.sample else None,
            )
            for paper in review.papers
        }
    )


def final_report_of(review: Review) -> FinalReport:
    briefing = Briefing(review)
    extracted = _extracted_report(briefing)
    return _synthesized_report(briefing, review.synthesis, extracted) if review.synthesis else extracted


def _synthesized_report(briefing: Briefing, synthesis: Synthesis, extracted: FinalReport) -> FinalReport:
    """Where the synthesis has nothing to say, the authors' own statements stand."""
    claims = {claim.id: claim for claim in [*briefing.review.claims, *briefing.review.remarks]}

    def cited(statement: Statement) -> str:
        places = dict.fromkeys(briefing.citations.cite(claims[claim]) for claim in statement.claims if claim in claims)
        return f"{statement.text} ({'; '.join(places)})"

    def section(opening: str, statements: Sequence[Statement]) -> list[str]:
        return [opening, *(f"- {cited(statement)}" for statement in statements)] if statements else []

    themes = section("Answer:", [synthesis.answer] if synthesis.answer else [])
    for theme in synthesis.themes:
        themes += section(f"{theme.name}:", [theme.headline, *theme.points])
    themes += section("Agreements:", synthesis.agreements)
    gaps = [line for it in synthesis.conflicts for line in section("Conflict:", [it.headline, *it.sides])]
    gaps += section("Limits of the evidence:", synthesis.limits)
    future = section("What the authors leave open, which may have been studied since:", synthesis.gaps)
    return FinalReport(
        common_themes="\n".join(themes),
        research_gaps="\n".join(gaps) or extracted.research_gaps,
        suggested_future_work="\n".join(future) or extracted.suggested_future_work,
        notice=extracted.notice,
    )


def _extracted_report(briefing: Briefing) -> FinalReport:
    review = briefing.review
    themes = [line for theme in briefing.themes for line in _theme_lines(briefing, theme)]
    grouping = "The papers, grouped by the words that they use. Whether they agree was not assessed."
    return FinalReport(
        common_themes="\n".join([grouping, *themes]) if themes else "No checked claim was found in an on-topic paper.",
        research_gaps=_listing(
            briefing,
            briefing.across_papers("limit"),
            "Gaps in the field as a whole were not assessed. The limits that the authors name:",
            "Gaps in the field as a whole were not assessed, and no statement of a study's limits was found.",
        ),
        suggested_future_work=_listing(
            briefing,
            briefing.across_papers("future_work"),
            "Future work that the authors name, which may have been done since:",
            "No statement of future work was found in the papers.",
        ),
        notice=SAMPLE_NOTICE if review.sample else None,
    )


def _theme_lines(briefing: Briefing, theme: Theme) -> list[str]:
    leading = [(briefing.claims(paper, "finding") or briefing.claims(paper))[0] for paper in theme.papers]
    return [f"{theme.name}:", *_items(briefing, leading)]


def _listing(briefing: Briefing, claims: Sequence[Claim], opening: str, otherwise: str) -> str:
    return "\n".join([opening, *_items(briefing, claims)]) if claims else otherwise


def _items(briefing: Briefing, claims: Sequence[Claim]) -> list[str]:
    return [f"- {plain(briefing.cited(claim))}" for claim in claims]
