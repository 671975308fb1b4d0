"""Score the answers, with no language model, to the model-labelled questions in asking_questions.tsv.

Usage: python benchmarks/asking.py RUNS [--agents] [--misses]

RUNS holds a finished run for each cluster, in a folder of the cluster's name. The runs are copied before use.
--agents puts the questions to the agents, as the app does, and times a cold `litdeck ask` too.
--misses asks the development questions alone, and lists what went wrong. Tune on nothing else.
"""

import argparse
import asyncio
import csv
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from litdeck.agents.consulting import consultation
from litdeck.agents.server import xmpp_server
from litdeck.config import Settings
from litdeck.services.answering.answers import Answerer
from litdeck.services.answering.requests import Request
from litdeck.services.answering.shelf import Shelf
from litdeck.services.checking.pages import quote_is_in
from litdeck.services.evidence.embedding import EmbeddingModel
from litdeck.services.runs.folder import RunFolder
from litdeck.services.workers import Workers

FIGURES = ["right paper in top five", "right page cited", "key fact in answer", "declined", "quote on its page"]


def with_answerer(folder, questions):
    settings = Settings()
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    shelf = Shelf(documents=folder.work / "documents", index=folder.index, model=model)
    with Answerer(sorted(path.stem for path in folder.index.glob("*.zip")), shelf) as answerer:
        for question in questions:
            started = time.monotonic()
            yield answerer.answer(question), time.monotonic() - started


async def with_agents(folder, questions):
    """Each question opens a conversation of its own, so that none is read as a follow-up."""
    settings, answers = Settings(), []
    with Workers(1) as workers:
        async with xmpp_server(settings.xmpp) as address, consultation(folder, settings, address, workers) as desk:
            for question in questions:
                (folder.path / "conversation.jsonl").unlink(missing_ok=True)
                started = time.monotonic()
                reply = await desk.put(Request(text=question, use="ask", offline=True))
                answers.append((reply.answer, time.monotonic() - started))
    return answers


def cold_seconds(folder, question):
    command = [Path(sys.executable).with_name("litdeck"), "ask", folder.path, question, "--json"]
    started = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    return time.monotonic() - started


def holds(text, fact):
    """A number must stand alone; a word may go on. Alternatives are parted by a bar."""
    patterns = (rf"(?<![\w.]){re.escape(one)}" + r"(?![.,]?\d)" * one[-1].isdigit() for one in fact.split("|"))
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def marks(folder, row, answer):
    """For each figure, the passes and failures that this answer adds."""
    sound = [quote_is_in(folder.document(c.paper).load(), c.quote, c.page) for c in answer.citations]
    if not row["paper"]:
        return {"declined": [not answer.citations], "quote on its page": sound}
    pages = row["pages"].split(",")
    return {
        "right paper in top five": [row["paper"] in [passage.paper for passage in answer.passages[:5]]],
        "right page cited": [any(c.paper == row["paper"] and str(c.page) in pages for c in answer.citations)],
        "key fact in answer": [any(holds(c.quote, row["fact"]) for c in answer.citations)],
        "quote on its page": sound,
    }


def main(options):
    with Path(__file__).with_name("asking_questions.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    scored, seconds = [], []
    for cluster in dict.fromkeys(row["cluster"] for row in rows):
        asked = [
            row for row in rows if row["cluster"] == cluster and (not options.misses or row["half"] == "development")
        ]
        with tempfile.TemporaryDirectory() as scratch:
            folder = RunFolder(shutil.copytree(options.runs / cluster, Path(scratch, cluster)))
            questions = [row["question"] for row in asked]
            if options.agents:
                print(f"cold command, {cluster}: {cold_seconds(folder, questions[0]):.1f} s", flush=True)
                answers = asyncio.run(with_agents(folder, questions))
            else:
                answers = list(with_answerer(folder, questions))
            seconds += [taken for _, taken in answers[1:]]
            for row, (answer, _) in zip(asked, answers, strict=True):
                scored.append((row["half"], mark := marks(folder, row, answer)))
                failed = [figure for figure, passes in mark.items() if not all(passes)]
                if options.misses and failed:
                    print(
                        f"\n{row['question']} [{row['paper']} {row['pages']} {row['fact']}] {failed}\n{answer.answer}"
                    )
    for half in sorted({half for half, _ in scored}):
        print(f"\n{half}")
        for figure in FIGURES:
            passes = [one for its, mark in scored if its == half for one in mark.get(figure, [])]
            print(f"  {figure}: {sum(passes)} of {len(passes)}, {sum(passes) / max(len(passes), 1):.0%}")
    print(f"\nwarm answer: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("runs", type=Path)
    parser.add_argument("--agents", action="store_true")
    parser.add_argument("--misses", action="store_true")
    main(parser.parse_args())
