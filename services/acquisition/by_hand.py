"""The papers whose full text litdeck could not get, and the user may."""

from collections.abc import Sequence

from ..sources.models import Paper
from ..text import one_line
from ..writing.models import Skipped

BY_HAND_FILE = "fetch_by_hand.txt"
BY_HAND_HEADING = "Papers to fetch by hand"
HOW_TO_HAND_IN = "Save the PDFs that you can get in one folder, and run the same review again with"
HAND_IN_FLAG = "--papers FOLDER"


def to_fetch_by_hand(read: Sequence[Paper], unread: Sequence[Skipped]) -> list[Skipped]:
    """The lost papers, then those known by their abstract. An unread one with no link is the user's own file."""
    lost = [paper for paper in unread if paper.url]
    return lost + [
        Skipped(name=paper.title, url=paper.url, reason=f"abstract only. {'; '.join(paper.why_no_full_text)}".strip())
        for paper in read
        if paper.read_from == "abstract"
    ]


def as_text(papers: Sequence[Skipped]) -> str:
    entries = ["\n  ".join(map(one_line, filter(None, [paper.name, paper.url, paper.reason]))) for paper in papers]
    return "\n\n".join([BY_HAND_HEADING, f"{HOW_TO_HAND_IN} {HAND_IN_FLAG}.", *entries]) + "\n"
