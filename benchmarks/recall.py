"""What refining and following citations add to recall, with the real agents and a stand-in for OpenAlex.

Usage: python benchmarks/recall.py [topics|reviews] [SHARED]

SHARED holds data/papers and data/screening (default: ../shared). Each run stops at the papers gate.

topics   The stand-in holds the papers, with their abstracts and real reference lists; the works that they cite, by
         title alone; and records from the screening sets as distractors. Wanted: a topic's papers, and the works
         that two or more of them cite.
reviews  The stand-in holds all records of the four human-labelled reviews, with no citations. Wanted: the papers that
         a review included.
"""

import asyncio
import csv
import json
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from litdeck.config import Settings
from litdeck.services.errors import NoEvidence
from litdeck.services.reading.reader import read_paper
from litdeck.services.text import squeezed
from litdeck.services.workers import Workers
from litdeck.tests.reviewing import Bench
from litdeck.tests.standins.openalex import SEARCHES, OpenAlexStandIn, work

QUESTIONS = {
    "deep_rl": "How have deep RL algorithms been made more stable?",
    "dense_retrieval": "How well do dense retrievers generalise to new domains?",
    "district_heating": "How can district heating networks be made more efficient and reliable?",
}
REVIEWS = ("kitchenham", "nagtegaal", "nelson", "chou_opioids")
DISTRACTORS = 2000
VENUE = re.compile(r"In[ :]|arXiv|CoRR|URL|https?:|Proceedings|Journal|Available")


def records_of(data, review):
    with (data / "screening" / f"{review}.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["title"]]


def as_work(number, row):
    year = int(float(row["year"])) if row["year"] else None
    return work(number, row["title"], row["abstract"], authors=[f"Author{number}"], year=year)


def title_in(reference):
    """The first stretch between full stops that reads as neither names nor a venue."""
    if quoted := re.search(r"“([^”]{25,})”", reference):
        return quoted[1]
    for part in re.split(r"(?<=[.?])\s", reference):
        named = part.count(",") + part.count(";") > 1 or re.search(r"\b[A-Z]\.$| and (?:[A-Z]\S+ ?){1,3}\.$", part)
        if len(part.split()) >= 4 and not named and not VENUE.match(part):
            return part.rstrip(".")
    return None


def topic_corpus(data):
    """The works, and for each topic what is wanted."""
    papers = [json.loads(line) for line in (data / "papers" / "papers.jsonl").read_text().splitlines()]
    numbers = {squeezed(paper["title"]): number for number, paper in enumerate(papers, 1)}
    own = dict(numbers)
    works, cited = {}, {topic: Counter() for topic in QUESTIONS}
    for number, paper in enumerate(papers, 1):
        document, references = read_paper(data / "papers" / paper["file"]), []
        for reference in document.references:
            known = next((n for title, n in own.items() if title in squeezed(reference)), None)
            if not known and (title := title_in(reference)):
                known = numbers.setdefault(squeezed(title), len(numbers) + 1)
                works.setdefault(known, work(known, title, authors=[f"Author{known}"], year=None))
            references += [f"W{known}"] * bool(known)
        cited[paper["cluster"]].update(set(references))
        about = {"authors": paper["authors"], "year": paper["year"], "references": references}
        works[number] = work(number, paper["title"], document.abstract, **about)
    rows = random.Random(0).sample([row for review in REVIEWS for row in records_of(data, review)], DISTRACTORS)
    distractors = [as_work(number, row) for number, row in enumerate(rows, 100_000)]
    wanted = {}
    for topic in QUESTIONS:
        members = {f"W{number}" for number, paper in enumerate(papers, 1) if paper["cluster"] == topic}
        wanted[topic] = {"papers": members, "co-cited": {w for w, n in cited[topic].items() if n > 1} - members}
    return [works[number] for number in sorted(works)] + distractors, wanted


async def measure(workers, works, name, question, wanted, always_refine):
    """Rounds only add, so one run shows what each kind of round brought."""
    with tempfile.TemporaryDirectory() as scratch, OpenAlexStandIn(works) as openalex:
        settings = Settings(out=Path(scratch), openalex_url=openalex.url, openalex_key=None, model=None)
        bench = Bench(settings, workers, Path(scratch))
        if always_refine:
            bench.edit_plan("verifier", "enough_relevant(5).", "enough_relevant(100000).")
        bench.start(question, papers=(), offline=False, sources=["openalex"])
        try:
            folder = await bench.screened()
        except NoEvidence:
            folder = bench.folder
        candidates, searches = folder.ledger.load().candidates, folder.searches.load()
    last_query = max(search.round for search in searches if search.kind == "database")
    stages = [[c for c in candidates if c.round <= last] for last in (1, last_query, max(s.round for s in searches))]
    stages.append([candidate for candidate in candidates if candidate.relevant])
    credits = sum(10 if request.params.keys() & SEARCHES else 1 for request in openalex.requests)
    label = f"{name:17} {'always' if always_refine else 'default':8}"
    for kind, ids in wanted.items():
        print(label, f"{kind:9}{len(ids):6}", *(f"{len(ids & {c.paper.id for c in s}):10}" for s in stages))
    print(label, f"{'records':15}", *(f"{len(stage):10}" for stage in stages), f"  {credits} credits", flush=True)
    for search in searches:
        if search.error:
            print(f"  failed: {search.query}: {search.error}")


async def main(parts, data):
    print(f"{'':17} {'refining':8} {'wanted':>15}", *(f"{c:>10}" for c in ("round 1", "refined", "citations", "kept")))
    with Workers(2) as workers:
        if "topics" in parts:
            works, wanted = topic_corpus(data)
            print(f"{len(works):,} works")
            for topic, question in QUESTIONS.items():
                for always_refine in (False, True):
                    await measure(workers, works, topic, question, wanted[topic], always_refine)
        if "reviews" in parts:
            topics = json.loads((data / "screening" / "reviews.json").read_text())
            rows = list(enumerate([(review, row) for review in REVIEWS for row in records_of(data, review)], 1))
            works = [as_work(number, row) for number, (_, row) in rows]
            print(f"{len(works):,} works")
            for review in REVIEWS:
                included = {f"W{number}" for number, (of, row) in rows if of == review and row["included"] == "1"}
                for always_refine in (False, True):
                    await measure(
                        workers, works, review, topics[review]["topic"], {"included": included}, always_refine
                    )


if __name__ == "__main__":
    named = [argument for argument in sys.argv[1:] if argument in ("topics", "reviews")]
    shared = next((Path(a) for a in sys.argv[1:] if a not in named), Path(__file__).resolve().parents[2] / "shared")
    asyncio.run(main(named or ["topics", "reviews"], shared / "data"))
