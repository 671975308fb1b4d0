"""Time and memory as the job grows: reviews of 10, 100 and 1,000 papers, 50,000 records, and a 600-page book.

    uv run benchmarks/growth.py FOLDER [papers] [records] [book] [--papers 10 100] [--records 5000] [--pages 100]

The inputs are invented, and kept in FOLDER for the next time. Each command starts with empty caches.
"""

import argparse
import json
import shutil
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import inventing
from watching import watch

LITDECK = Path(sys.executable).with_name("litdeck")
PARTS = ("papers", "records", "book")


def measured(name, *arguments):
    """Runs the command and prints its figures."""
    with TemporaryDirectory(prefix="litdeck-growth-") as cache:
        watched = watch([LITDECK, *arguments, "--json"], {"LITDECK_CACHE_DIR": cache, "LITDECK_MODEL": ""})
        cached = megabytes(Path(cache))
    if watched.code:
        sys.exit(f"{name}: exit code {watched.code}\n{watched.errors[-2000:]}")
    time = f"{watched.seconds:,.1f} s, {watched.cpu_seconds:,.1f} s of CPU"
    print(f"{name}: {time}, at most {watched.peak():,.0f} MB of memory, {cached:,.0f} MB of cache", flush=True)
    return watched


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 2**20


def review(name, papers, out):
    shutil.rmtree(out, ignore_errors=True)
    watched = measured(name, "review", inventing.QUESTION, "--papers", papers, "--offline", "--yes", "--out", out)
    run = Path(json.loads(watched.output)["run"])
    read, claims = (
        json.loads((run / "research.json").read_text())["papers"],
        json.loads((run / "claims.json").read_text()),
    )
    slides = json.loads((run / "outline.json").read_text())["slides"]
    print(
        f"  {len(read):,} read, {len({claim['paper'] for claim in claims}):,} cited, {len(claims):,} claims", end=", "
    )
    print(f"{len(slides)} slides, {watched.seconds / len(read):.2f} s a paper; {megabytes(run):,.0f} MB in {run}")
    for stage, (seconds, peak) in watched.stages().items():
        print(f"  {stage:12}{seconds:9,.1f} s{peak:7,.0f} MB", flush=True)


def write_paper(path, number, words):
    if not path.exists():
        inventing.write_pdf(inventing.paper(number, words), path)


def papers(folder, count, words):
    files = [folder / f"papers_of_{words}_words" / f"paper_{number:05}.pdf" for number in range(count)]
    with ProcessPoolExecutor() as pool:
        list(pool.map(write_paper, files, range(count), [words] * count))
    with TemporaryDirectory(dir=folder) as chosen:
        for file in files:
            shutil.copy(file, chosen)
        review(f"{count:,} papers", chosen, folder / f"review_of_{count}")


def records(folder, count):
    export = folder / f"records_{count}.ris"
    if not export.exists():
        export.write_text("".join(map(inventing.ris_record, range(count))), encoding="utf-8")
    watched = measured(f"{count:,} records", "screen", inventing.QUESTION, "--records", export)
    decisions = Counter(record["decision"] for record in json.loads(watched.output)["records"])
    print("  " + ", ".join(f"{times:,} {decision}" for decision, times in decisions.most_common()))


def book(folder, pages):
    pdf = folder / f"book_{pages}.pdf"
    if not pdf.exists():
        inventing.write_pdf(inventing.book(pages), pdf)
    parsed = json.loads(measured("Parsing the book", "parse", pdf).output)
    paragraphs = [paragraph for section in parsed["sections"] for paragraph in section["paragraphs"]]
    words, last = sum(len(it["text"].split()) for it in paragraphs), max(it["page"] for it in paragraphs)
    print(f"  {words:,} words on {last:,} pages, {len(parsed['figures'])} figures, {len(parsed['tables'])} tables")
    review("Reviewing the book", pdf, folder / "review_of_book")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), help="all, if none is named")
    parser.add_argument("--papers", type=int, nargs="+", default=[10, 100, 1000], metavar="N")
    parser.add_argument("--words", type=int, default=3000, help="in a paper, without its references")
    parser.add_argument("--records", type=int, nargs="+", default=[50_000], metavar="N")
    parser.add_argument("--pages", type=int, default=600)
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part called {', '.join(unknown)}")
    parts, folder = asked.parts or PARTS, asked.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for count in asked.papers if "papers" in parts else []:
        papers(folder, count, asked.words)
    for count in asked.records if "records" in parts else []:
        records(folder, count)
    if "book" in parts:
        book(folder, asked.pages)


if __name__ == "__main__":
    main()
