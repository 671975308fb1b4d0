"""The share of quotes that can be marked on their page: python benchmarks/highlights.py RUN..."""

import re
import sys
from collections import Counter
from pathlib import Path

from litdeck.services.reading.pdf.highlights import highlight_all
from litdeck.services.runs.folder import RunFolder
from litdeck.services.writing.blocks import cited_claims
from litdeck.services.writing.report import report_of

SHORTEST_SENTENCE = 40


def broken_sentences(document):
    """The hard case: sentences that run over the end of a page."""
    for paragraph in (paragraph for section in document.sections for paragraph in section.paragraphs):
        for found in re.finditer(r"\S.*?(?:\.(?= [A-Z])|$)", paragraph.text):
            page = paragraph.page_at(found.start())
            if len(found[0]) >= SHORTEST_SENTENCE and page != paragraph.page_at(found.end() - 1):
                yield page, found[0]


def main(paths):
    counts = Counter()
    for folder in (RunFolder(Path(path)) for path in paths):
        review = folder.review.load()
        cited = list(cited_claims(report_of(review)))
        for paper in (paper for paper in review.papers if (paper.file or "").endswith(".pdf")):
            quotes = [(claim.page, claim.quote) for claim in cited if claim.paper == paper.id and claim.page]
            for found in highlight_all(folder.path / paper.file, quotes):
                counts.update({"citations": 1, "citations marked": any(one.rectangles for one in found)})
            broken = list(broken_sentences(folder.document(paper.id).load()))
            for found in highlight_all(folder.path / paper.file, broken):
                counts.update({"sentences over a page break": 1, "marked on both pages": len(found) == 2})
    for name, count in counts.items():
        print(f"{name}: {count:d}")


if __name__ == "__main__":
    main(sys.argv[1:])
