"""Time and memory of the index that `ask` opens, on generated papers: `uv run benchmarks/large_index.py PAPERS`."""

import io
import resource
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel, embed
from litdeck.services.evidence.indexing import Chunk, IndexedPaper, index_file
from litdeck.services.evidence.keywords import weigh_passages
from litdeck.services.evidence.search import PassageIndex
from litdeck.services.evidence.sentences import Sentence

PASSAGES, SENTENCES, WORDS = 60, 5, 22


def generated_paper(random: np.random.Generator, model: EmbeddingModel) -> bytes:
    chunks = []
    for number in range(PASSAGES):
        texts = [" ".join(f"w{word}" for word in random.zipf(1.15, WORDS) % 50_000) for _ in range(SENTENCES)]
        sentences = [
            Sentence(number=number * SENTENCES + n, text=text, page=1, section="Results", part="results", paragraph=1)
            for n, text in enumerate(texts, 1)
        ]
        chunks.append(Chunk(sentences=sentences, terms=weigh_passages([" ".join(texts)])[0]))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("chunks.json", IndexedPaper(model=model.name, chunks=chunks).model_dump_json())
        with archive.open("vectors.npy", "w") as file:
            np.save(file, random.standard_normal((PASSAGES, 384), dtype=np.float32))
    return packed.getvalue()


def main(count: int) -> None:
    settings, random = Settings(), np.random.default_rng(0)
    model = EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir)
    kinds = [generated_paper(random, model) for _ in range(20)]
    papers = [f"paper{number}" for number in range(count)]
    embed(model, ["Loads the model."])
    with tempfile.TemporaryDirectory() as scratch:
        for number, paper in enumerate(papers):
            index_file(paper, Path(scratch)).write_bytes(kinds[number % len(kinds)])
        start = time.process_time()
        index = PassageIndex(papers, Path(scratch), model)
        index.search("w1")
        opened = time.process_time()
        index.search("w3 w17 w120 w4000", 20, papers=papers[::2])
        searched = time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{count} papers: {opened - start:.1f} s of CPU to open, {searched - opened:.2f} s a search, {peak:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]))
