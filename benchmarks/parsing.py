"""Score litdeck's PDF reader beside plain pypdfium2 and, if it can be imported, pymupdf4llm.

Usage: python benchmarks/parsing.py [SHARED]

SHARED holds data/papers and tools (default: ../shared). pymupdf4llm is AGPL, so it is a peer and no dependency:
install it in a folder of its own and put that folder on PYTHONPATH.
"""

import importlib.util
import json
import re
import statistics
import sys
import time
from pathlib import Path

import pypdfium2

from litdeck.services.reading.reader import read_paper
from litdeck.services.text import squeezed

SCORES = ("whole", "clean", "words", "headings")
SENTENCE = re.compile(r"\S.*?(?:[.!?](?= [A-Z])|$)")


def with_litdeck(path):
    sections = read_paper(path).sections
    return [s.heading for s in sections], [p.text for s in sections for p in s.paragraphs]


def with_pypdfium2(path):
    return [], [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def with_pymupdf4llm(path):
    """Headings, tables, pictures and the reference list are taken out of its Markdown, as a user of it would."""
    import pymupdf4llm

    options = {"header": False, "footer": False, "use_ocr": False}
    markdown = pymupdf4llm.to_markdown(str(path), **options)
    markdown = re.sub(r"(?s)Start of picture text.*?End of picture text", "", markdown)
    headings, paragraphs, in_references = [], [], False
    for line in markdown.splitlines():
        if line.startswith("#"):
            headings.append(line)
            in_references = squeezed(line).startswith("references")
        elif not in_references and not line.startswith("|") and "intentionally omitted" not in line:
            paragraphs.append(re.sub(r"</?\w+>", "", line))
    return headings, paragraphs


def compare_readers(folder, papers, parse_scores):
    readers = {"litdeck": with_litdeck, "pypdfium2": with_pypdfium2}
    if importlib.util.find_spec("pymupdf4llm"):
        readers["pymupdf4llm"] = with_pymupdf4llm
    print(f"{len(papers)} papers with JATS\n{'':12}", *(f"{name:>9}" for name in (*SCORES, "pages/s")))
    for name, read in readers.items():
        read(folder / papers[0]["file"])  # imports and models load outside the timing
        start = time.process_time()
        parses = [read(folder / paper["file"]) for paper in papers]
        speed = sum(paper["pages"] for paper in papers) / (time.process_time() - start)
        scores = [parse_scores(folder / paper["jats"], *parse) for paper, parse in zip(papers, parses, strict=True)]
        print(f"{name:12}", *(f"{statistics.mean(s[key] for s in scores):9.3f}" for key in SCORES), f"{speed:9.1f}")


def count_parts(folder, papers, documents):
    pairs = [(documents[paper["file"]], read_paper(folder / paper["jats"])) for paper in papers]
    for part in ("figures", "tables", "references"):
        counts = [(len(getattr(pdf, part)), len(getattr(jats, part))) for pdf, jats in pairs]
        close = sum(abs(found - true) <= 0.1 * true for found, true in counts)
        found, true = map(sum, zip(*counts, strict=True))
        print(f"{part}: {found} found, {true} in the JATS; within 10% for {close} of {len(pairs)} papers")


def check_metadata(papers, documents):
    wrong = {}
    for paper in papers:
        document = documents[paper["file"]]
        right = {
            "title": squeezed(document.title or "") == squeezed(paper["title"]),
            "first author": squeezed("".join(document.authors[:1])) == squeezed(paper["authors"][0]),
            "year": document.year == paper["year"],
            "DOI": document.doi == paper["doi"],
        }
        if not all(right.values()):
            wrong[paper["file"]] = [name for name, good in right.items() if not good]
    print(f"title, first author, year and DOI right: {len(papers) - len(wrong)} of {len(papers)}", wrong or "")


def check_pages(folder, documents, quote_is_on_page):
    found = [
        quote_is_on_page(match.group(), folder / name, paragraph.page_at(match.start()))
        for name, document in documents.items()
        for section in document.sections
        for paragraph in section.paragraphs
        for match in SENTENCE.finditer(paragraph.text)
        if len(match.group().split()) >= 8
    ]
    print(f"sentences found on their page: {statistics.mean(found):.3f} of {len(found):,}")


def main():
    shared = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared"
    folder = shared / "data" / "papers"
    if not (folder / "papers.jsonl").is_file():
        sys.exit(f"There is no {folder / 'papers.jsonl'}; name the folder that holds data/ and tools/.")
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(shared / "tools"))
    from audit_run import quote_is_on_page
    from scores import parse_scores

    papers = [json.loads(line) for line in (folder / "papers.jsonl").read_text(encoding="utf-8").splitlines()]
    with_jats = [paper for paper in papers if paper["jats"]]
    compare_readers(folder, with_jats, parse_scores)
    documents = {paper["file"]: read_paper(folder / paper["file"]) for paper in papers}
    count_parts(folder, with_jats, documents)
    check_metadata(papers, documents)
    check_pages(folder, documents, quote_is_on_page)


if __name__ == "__main__":
    main()
