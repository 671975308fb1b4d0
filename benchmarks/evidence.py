"""Score `litdeck ask --batch` beside plain hybrid search over sentences, on Evidence Inference.

Usage: python benchmarks/evidence.py [SHARED]

SHARED holds data/evidence and tools (default: ../shared). Every second paper, in order of id, is held out: tune on
the others alone.
"""

import asyncio
import importlib.util
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel, embed
from litdeck.services.evidence.keywords import weigh_passages, weigh_query
from litdeck.services.evidence.sentences import sentence_spans
from litdeck.services.workers import Workers

FUSION_CONSTANT = 60


def as_markdown(paper):
    blocks = [f"# {paper['title']}"]
    for section in paper["sections"]:
        blocks += [f"## {section['heading']}"] * bool(section["heading"]) + section["paragraphs"]
    return "\n\n".join(blocks)


def with_litdeck(papers, questions):
    with tempfile.TemporaryDirectory() as scratch:
        for paper in papers:
            Path(scratch, f"{paper['id']}.md").write_text(as_markdown(paper), encoding="utf-8")
        batch = Path(scratch, "questions.jsonl")
        batch.write_text(
            "".join(json.dumps({"question": q["question"], "paper": q["paper"]}) + "\n" for q in questions)
        )
        command = [Path(sys.executable).with_name("litdeck"), "ask", "--papers", scratch, "--batch", batch]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def plain_hybrid(paper, questions):
    """Each question's sentences, by reciprocal rank fusion of BM25 and cosine."""
    settings = Settings()
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    paragraphs = [text for section in paper["sections"] for text in section["paragraphs"]]
    texts = [text[start:end] for text in paragraphs for start, end in sentence_spans(text)]
    vectors = embed(model, texts)
    terms = [dict(zip(weights.indices, weights.values, strict=True)) for weights in weigh_passages(texts)]
    rankings = {}
    for question in questions:
        held = np.array([[weights.get(term, 0) for term in weigh_query(question).indices] for weights in terms])
        counts = (held > 0).sum(axis=0)
        bm25 = held @ np.log(1 + (len(texts) - counts + 0.5) / (counts + 0.5))
        cosine = vectors @ embed(model, [question])[0]
        fused = sum(1 / (FUSION_CONSTANT + np.argsort(np.argsort(-scores))) for scores in (bm25, cosine))
        rankings[paper["id"], question] = [texts[row] for row in np.argsort(-fused)]
    return rankings


async def with_plain_hybrid(papers, questions):
    with Workers() as workers:
        asked = [(paper, [q["question"] for q in questions if q["paper"] == paper["id"]]) for paper in papers]
        parts = await asyncio.gather(*(workers.run(900, plain_hybrid, *task) for task in asked))
    rankings = {key: texts for part in parts for key, texts in part.items()}
    return [rankings[q["paper"], q["question"]] for q in questions]


def main(shared):
    spec = importlib.util.spec_from_file_location("scores", shared / "tools" / "scores.py")
    scores = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(scores)
    data = shared / "data" / "evidence" / "evidence_inference"
    papers, questions = (
        [json.loads(line) for line in (data / name).read_bytes().splitlines()]
        for name in ("papers.jsonl", "questions.jsonl")
    )
    held_out = set(sorted(paper["id"] for paper in papers)[1::2])
    held = np.array([question["paper"] in held_out for question in questions])

    def report(name, rankings):
        found = np.array([scores.evidence_found(q["evidence"], r) for q, r in zip(questions, rankings, strict=True)])
        halves = {"development": found[~held], "held out": found[held], "all": found}
        shares = ", ".join(f"{half} {hits.mean():.1%} of {len(hits)}" for half, hits in halves.items())
        print(f"{name}: {shares}", flush=True)

    started = time.monotonic()
    answers = with_litdeck(papers, questions)
    print(f"litdeck took {time.monotonic() - started:.0f} s and declined {sum(not a['citations'] for a in answers)}")
    report("litdeck, first 300 words", [[passage["text"] for passage in answer["passages"]] for answer in answers])
    report("litdeck, quoted answer", [[citation["quote"] for citation in answer["citations"]] for answer in answers])
    report("plain hybrid, first 300 words", asyncio.run(with_plain_hybrid(papers, questions)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2] / "shared")
