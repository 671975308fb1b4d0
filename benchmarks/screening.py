"""Screening, on a folder with reviews.json ({name: {topic}}) and each NAME.csv (title, abstract, included).

python benchmarks/screening.py FOLDER [--asreview PYTHON] [--time]
"""

import argparse
import asyncio
import csv
import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import rankdata

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel, embed
from litdeck.services.questions.understanding import understand
from litdeck.services.screening.pool import Pool, without_genre
from litdeck.services.screening.scoring import summary_of
from litdeck.services.screening.terms import Terms
from litdeck.services.screening.vectors import Embedder
from litdeck.services.sources.models import Paper
from litdeck.services.workers import Workers

BALANCED = "agent120"  # not labelled by a review's authors, so it stays out of the means
TIMED_RECORDS = 2000
SETTINGS = Settings()
MODEL = EmbeddingModel(name=SETTINGS.embedding_model, folder=SETTINGS.model_dir)

Ranker = Callable[[dict[int, bool]], list[int]]


def read(path: Path) -> tuple[list[Paper], np.ndarray]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    papers = [Paper(id=str(n), title=r["title"], abstract=r["abstract"], source="records") for n, r in enumerate(rows)]
    return papers, np.array([row["included"] == "1" for row in rows])


def auc(scores: np.ndarray, wanted: np.ndarray) -> float:
    count = wanted.sum()
    return (rankdata(scores)[wanted].sum() - count * (count + 1) / 2) / count / (~wanted).sum()


def f1(found: np.ndarray, wanted: np.ndarray) -> float:
    return 2 * (found & wanted).sum() / (found.sum() + wanted.sum())


def work_saved(ranker: Ranker, opening: list[int], wanted: np.ndarray) -> float:
    """WSS@95. The reader takes ten records, or a tenth of those read so far, between two rankings."""
    kept = {place: bool(wanted[place]) for place in opening}
    needed = math.ceil(0.95 * wanted.sum())
    while sum(kept.values()) < needed:
        batch = [place for place in ranker(kept) if place not in kept][: max(10, len(kept) // 10)]
        kept |= {place: bool(wanted[place]) for place in batch}
    return 0.95 - (np.argmax(np.cumsum(list(kept.values())) >= needed) + 1) / len(wanted)


def peer_work_saved(python: str, papers: list[Paper], opening: list[int], wanted: np.ndarray) -> tuple[str, float]:
    command = [python, str(Path(__file__).with_name("screening_peer.py"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def ask(message: object):
            print(json.dumps(message), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        name = ask([{"title": paper.title, "abstract": paper.abstract} for paper in papers])
        return name, work_saved(lambda kept: ask(list(kept.items())), opening, wanted)


async def scored(papers: list[Paper], topic: str, embedder: Embedder | None) -> Pool:
    pool = Pool(papers, understand(without_genre(topic), 2026))
    await pool.score(embedder)
    return pool


async def measure(path: Path, topic: str, embedder: Embedder, peer: str | None) -> dict[str, float]:
    papers, wanted = read(path)
    pool = await scored(papers, topic, embedder)
    scores = pool.scores({})
    figures = {
        "AUC": auc(scores, wanted),
        "AUC, no embedding model": auc((await scored(papers, topic, None)).scores({}), wanted),
        "AUC of MiniLM": auc(pool.vectors[: len(papers)] @ (await embedder.vectors([topic]))[0], wanted),
        "AUC of BM25": auc(Terms(map(summary_of, papers)).bm25(topic), wanted),
    }
    for strictness in ("loose", "strict", "normal"):
        decisions = np.array([assessment.decision for assessment in pool.assess(strictness, {})[0]])
        figures[f"{strictness}: included lost"] = (decisions[wanted] == "exclude").mean()
        figures[f"{strictness}: others removed"] = (decisions[~wanted] == "exclude").mean()
    figures["share unsure"] = (decisions == "unsure").mean()
    figures["F1, include"] = f1(decisions == "include", wanted)
    figures["F1, include or unsure"] = f1(decisions != "exclude", wanted)

    hidden = np.array([place % 5 == 0 and bool(paper.abstract) for place, paper in enumerate(papers)])
    bare = [
        paper.model_copy(update={"abstract": ""}) if hide else paper for paper, hide in zip(papers, hidden, strict=True)
    ]
    bare_pool = await scored(bare, topic, embedder)
    moves = (rankdata(bare_pool.scores({})) - rankdata(scores)) / len(papers)
    excluded = np.array([assessment.decision == "exclude" for assessment in bare_pool.assess("normal", {})[0]])
    figures["abstract hidden: move in rank"] = moves[hidden].mean()
    figures["abstract hidden: included lost"] = excluded[hidden & wanted].mean()

    # Both learners start from the same decisions: the top of the first ranking, until it holds one of each kind.
    first = np.argsort(-scores).tolist()
    opening = first[: max(10, 1 + np.argmax(wanted[first] != wanted[first[0]]))]
    figures["WSS@95, no feedback"] = work_saved(lambda _: first, opening, wanted)
    figures["WSS@95"] = work_saved(lambda kept: np.argsort(-pool.scores(kept)).tolist(), opening, wanted)
    if peer:
        name, saved = peer_work_saved(peer, papers, opening, wanted)
        figures[f"WSS@95 of {name}"] = saved
    return figures


async def quality(folder: Path, topics: dict[str, str], peer: str | None) -> None:
    with Workers() as workers:
        embedder = Embedder(MODEL, workers, SETTINGS.cache_dir)
        results = {name: await measure(folder / f"{name}.csv", topic, embedder, peer) for name, topic in topics.items()}
    reviews = [name for name in results if name != BALANCED]
    print(f"{'':36}", *(f"{name:>13}" for name in [*results, "reviews' mean"]))
    for figure in results[reviews[0]]:
        row = [*(figures[figure] for figures in results.values()), np.mean([results[name][figure] for name in reviews])]
        print(f"{figure:36}", *(f"{value:13.3f}" for value in row))


def timing(folder: Path, topics: dict[str, str]) -> None:
    """The whole command, with an empty cache, against the model alone on one thread."""
    name = max(topics, key=lambda name: len(read(folder / f"{name}.csv")[0]))
    papers = read(folder / f"{name}.csv")[0][:TIMED_RECORDS]
    with TemporaryDirectory() as scratch:
        export = Path(scratch, "records.csv")
        with export.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("title", "abstract"), *((paper.title, paper.abstract) for paper in papers)])
        command = [Path(sys.executable).with_name("litdeck"), "screen", topics[name], "--records", export, "--json"]
        start = time.monotonic()
        subprocess.run(command, env=os.environ | {"LITDECK_CACHE_DIR": scratch}, check=True, capture_output=True)
        whole, used = time.monotonic() - start, os.times()
    embed(MODEL, ["Loading is not counted."])
    start, processor = time.monotonic(), time.process_time()
    embed(MODEL, list(map(summary_of, papers)))
    bare, processor = time.monotonic() - start, time.process_time() - processor
    print(f"{len(papers)} records: {whole:.1f} s; bare embedding {bare:.1f} s; ratio {whole / bare:.2f}")
    print(f"processor time: {used.children_user + used.children_system:.1f} s and {processor:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--asreview", metavar="PYTHON", help="a Python that has asreview")
    parser.add_argument("--time", action="store_true", help="measure the time, not the quality")
    arguments = parser.parse_args()
    reviews = json.loads((arguments.folder / "reviews.json").read_text(encoding="utf-8"))
    topics = {name: review["topic"] for name, review in reviews.items()}
    if arguments.time:
        timing(arguments.folder, topics)
    else:
        asyncio.run(quality(arguments.folder, topics, arguments.asreview))
