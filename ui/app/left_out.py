"""What did not reach the review, and why."""

import csv
from html import escape
from io import StringIO

from ...services.acquisition.by_hand import BY_HAND_HEADING, to_fetch_by_hand
from ...services.decoding import decoded
from ...services.text import counted
from .desk import Desk
from .markup import download, link, notice, table
from .wording import OWN_FILES, for_the_page

_MOST_ROWS = 100


def _section(heading: str, rows: list[tuple[str, str]], html: str = "") -> str:
    """Each row is a paper as HTML and a reason as text."""
    if not rows:
        return ""
    listed = table(
        ["Paper", "Why"], ([paper, escape(for_the_page(why))] for paper, why in rows[:_MOST_ROWS]), "reasons"
    )
    more = f" These are the first {_MOST_ROWS}." * (len(rows) > _MOST_ROWS)
    return f'<section><h2>{heading}: {len(rows):,}</h2><p class="muted lead-in">{html}{more}</p>{listed}</section>'


def left_out(desk: Desk, name: str) -> str:
    folder = desk.folder(name)
    review = folder.review.load()
    account = review.account
    records = csv.DictReader(StringIO(decoded(folder.screening.read_bytes())), restval="")
    known = {paper.name for paper in account.skipped}
    screened = [row for row in records if row.get("decision") != "include" and row.get("title") not in known]
    off_topic = "It looks off-topic, so it was read but kept out of the findings."
    failed = [
        (f"{escape(paper.title)}<small>{escape(dropped.claim.text)}</small>", dropped.reason)
        for paper in review.papers
        if folder.checked(paper.id).exists()
        for dropped in folder.checked(paper.id).load().dropped
    ]
    shown = [
        _section(
            BY_HAND_HEADING,
            [(link(one.name, one.url or ""), one.reason) for one in to_fetch_by_hand(review.papers, account.skipped)],
            f"Save the PDFs that you can get, and start the review again with them under “{OWN_FILES}”.",
        ),
        _section("Files not read", [(escape(one.name), one.reason) for one in account.skipped if not one.url]),
        _section("Off-topic", [(escape(one.title), off_topic) for one in review.papers if one.off_topic]),
        _section("Claims that failed the check", failed),
        notice(f"You dropped {counted(account.claims_removed, 'claim')}.") if account.claims_removed else "",
        _section(
            "Left out at screening",
            [(escape(row.get("title", "")), row.get("reason", "")) for row in screened],
            download("Download every decision.", desk.url(name, folder.screening.name, download=True), ""),
        ),
    ]
    return f'<div class="stack">{"".join(shown) or notice("No paper and no claim was left out.", "good")}</div>'
