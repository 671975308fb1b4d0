"""The report's account of how its papers were found, and of what was left out."""

from collections.abc import Iterator, Sequence

from ..acquisition.by_hand import BY_HAND_HEADING, HAND_IN_FLAG, HOW_TO_HAND_IN, to_fetch_by_hand
from ..sources.models import Paper, Search
from ..text import counted
from .blocks import Block, Bullets, Code, Heading, Line, Link, Paragraph, Picture, Strong, Table
from .briefing import Briefing
from .flow import PrismaFlow
from .flow_counts import source_name
from .flow_paragraph import method_paragraph
from .models import Account, Review, Skipped
from .report_synthesis import removed_count

PRISMA_FILE = "prisma.png"
_STEPS = {"citations": "Citation searching", "seeds": "Seed papers", "export": "Export"}


def method(briefing: Briefing, further_warnings: Sequence[str], style: str) -> Iterator[Block]:
    review = briefing.review
    yield Heading(2, "Method")
    if flow := review.account.flow:
        yield Paragraph(method_paragraph(review, flow))
        yield from _diagram(flow)
    yield from _search(review)
    if not flow:
        yield from _counts(review.account)
    yield from _claims(review)
    yield from _synthesis(briefing)
    yield from _conventions(style)
    if unreadable := [skipped for skipped in review.account.skipped if not skipped.url]:
        yield Heading(3, "Papers that could not be read")
        yield Bullets([_skipped(skipped) for skipped in unreadable])
    yield from _paper_list(
        briefing,
        "Papers flagged as off-topic",
        "Read, but kept out of the findings, as they do not seem to address the question:",
        [paper for paper in review.papers if paper.off_topic],
    )
    yield from _paper_list(
        briefing,
        "Papers read from the abstract only",
        "Their full text was not available, so their methods, results and limits were not seen:",
        [paper for paper in review.papers if paper.read_from == "abstract"],
    )
    if wanted := to_fetch_by_hand(review.papers, review.account.skipped):
        yield Heading(3, BY_HAND_HEADING)
        yield Paragraph([f"{HOW_TO_HAND_IN} ", Code(HAND_IN_FLAG), "."])
        yield Bullets([_skipped(paper) for paper in wanted])
    yield from _paper_list(
        briefing,
        "Papers with no claim",
        "Read, but no claim of theirs was kept:",
        [paper for paper in briefing.on_topic if not briefing.claims(paper.id)],
    )
    if further_warnings:
        yield Heading(3, "More warnings")
        yield Bullets([[warning] for warning in further_warnings])


def _diagram(flow: PrismaFlow) -> Iterator[Block]:
    from .flow_picture import flow_png

    caption: Line = [
        "Flow of records, after PRISMA 2020 (Page et al., 2021, ",
        Link("https://doi.org/10.1136/bmj.n71"),
        "). Records from every origin were screened together. Each screening decision and its reason is in ",
        Code("screening.csv"),
        ".",
    ]
    yield Picture(PRISMA_FILE, flow_png(flow), flow.described(), caption)


def _search(review: Review) -> Iterator[Block]:
    searches, limits = review.account.searches, review.understanding.limits.describe()
    yield Heading(3, "Search")
    if searches:
        header = ["Source", "Round", "Date", "Query as sent", "Filters", "Hits", "Retrieved"]
        yield Table(header, [_search_row(search) for search in searches])
    else:
        yield Paragraph(["No database was searched, so the review covers only the papers that were supplied."])
    if limits or searches:
        yield Paragraph([f"Limits: {limits or 'none'}."])


def _search_row(search: Search) -> list[Line]:
    return [
        [_STEPS.get(search.kind) or source_name(search.source)],
        [str(search.round)],
        [search.date.date().isoformat()],
        [Code(search.query)],
        [Code(search.filters) if search.filters else "none"],
        [f"{'incomplete' if search.retrieved else 'failed'}: {search.error}" if search.error else f"{search.hits:,}"],
        [f"{search.retrieved:,}"],
    ]


def _counts(account: Account) -> Iterator[Block]:
    """For a run folder from before the flow was kept."""
    gained = {"Retrieved by the searches": account.found, "Supplied as files": account.own}
    lost = {
        "Duplicates": account.duplicates,
        "Excluded in screening": account.excluded,
        "Relevant, but beyond the number of papers asked for": account.not_chosen,
        "Could not be read": account.unread,
    }
    rows: list[list[Line]] = [[[step], [f"{count:,}"]] for step, count in gained.items() if count]
    rows += [[[step], [f"−{count:,}"]] for step, count in lost.items() if count]
    if gap := account.included - sum(gained.values()) + sum(lost.values()):
        rows.append([["Not accounted for"], [f"{gap:+,}".replace("-", "−")]])
    yield Heading(3, "Selection")
    yield Table(["Step", "Papers"], [*rows, [[Strong("Read")], [Strong(f"{account.included:,}")]]])
    yield Paragraph(["Each decision and its reason is in ", Code("screening.csv"), "."])


def _claims(review: Review) -> Iterator[Block]:
    account = review.account
    dropped = (
        f"{account.claims_dropped:,} failed it and had to be dropped" if account.claims_dropped else "none failed it"
    )
    if account.claims_replaced and not account.claims_dropped:
        dropped = "none had to be dropped"
    text = f"The review holds {counted(len(review.claims), 'claim')} that passed the check against the source text; "
    text += f"{dropped}."
    if account.claims_replaced:
        text += (
            f" In {counted(account.claims_replaced, 'case')} the model's wording failed the check, "
            "and the paper's own sentence took its place."
        )
    if account.claims_removed:
        text += f" The user removed a further {account.claims_removed:,}."
    text += " The check shows that a paper says something, not that it is right. The report gives a selection; "
    yield Heading(3, "Claims")
    yield Paragraph([text, Code("claims.json"), " has them all."])
    if review.remarks:
        yield Paragraph(
            [
                f"{counted(len(review.remarks), 'remark')} by one paper on another passed the same check. A remark is "
                "a sentence that cites the other paper or names its method; one that only borrows a setting or a "
                "procedure is left out."
            ]
        )


def _synthesis(briefing: Briefing) -> Iterator[Block]:
    if briefing.review.synthesis:
        removed = removed_count(briefing, briefing.review.synthesis)
        yield Heading(3, "Synthesis")
        yield Paragraph(
            [
                "Each sentence of the synthesis was checked against the claims that it cites; "
                f"{f'{removed:,}' if removed else 'none'} had to be removed. Citations and counts of papers were added "
                "from the records, not by the model. A count says how many papers are cited for a point, not how "
                "strong their evidence is."
            ]
        )


def _conventions(style: str) -> Iterator[Block]:
    yield Heading(3, "Quotes and references")
    yield Paragraph(
        [
            "Quotes may omit citation marks, pointers to figures and opening words such as “We show that”. Words in "
            "square brackets after an acronym spell it out, as the paper does elsewhere. Pages count from the first "
            f"page of the PDF. References are set from the papers' records, in the style “{style}”."
        ]
    )


def _skipped(skipped: Skipped) -> Line:
    line: Line = [Strong(skipped.name), f": {skipped.reason.rstrip('.')}."]
    return [*line, " ", Link(skipped.url)] if skipped.url else line


def _paper_list(briefing: Briefing, heading: str, opening: str, papers: list[Paper]) -> Iterator[Block]:
    if papers:
        yield Heading(3, heading)
        yield Paragraph([opening])
        yield Bullets([[f"{briefing.name(paper)}: {paper.title}"] for paper in papers])
