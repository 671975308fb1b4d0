import asyncio
import random
import sqlite3
import tracemalloc
from contextlib import closing

import numpy as np
import pytest

from litdeck.services.evidence.embedding import EmbeddingModel
from litdeck.services.screening.vectors import Embedder, VectorCache

TEXTS = [str(number) for number in range(300)]


def vectors_of(texts):
    return np.repeat(np.array(texts, dtype=np.float32)[:, None], 384, axis=1)


class Counting:
    side_by_side = 40

    def __init__(self):
        self.embedded = self.under_way = self.most = 0

    async def offload(self, seconds, task, model, texts):
        self.under_way += 1
        self.most = max(self.most, self.under_way)
        await asyncio.sleep(0)
        self.under_way -= 1
        self.embedded += len(texts)
        return vectors_of(texts)


async def embedded(folder, texts=TEXTS):
    workers = Counting()
    vectors = await Embedder(EmbeddingModel(name="m", folder=folder), workers, folder).vectors(texts)
    assert np.array_equal(vectors, vectors_of(texts))
    return workers


@pytest.mark.parametrize("seed", range(12))
async def test_a_damaged_file_gives_right_vectors_and_serves_again(tmp_path, seed):
    await embedded(tmp_path)
    file, chance = tmp_path / "record_vectors.sqlite", random.Random(seed)
    content = bytearray(file.read_bytes())
    place = [0, 100, 4096, 8192][seed] if seed < 4 else chance.randrange(len(content))
    content[place:] = b"" if seed % 3 == 2 else chance.randbytes(5000) + content[place + 5000 :]
    file.write_bytes(content)
    await embedded(tmp_path)
    await embedded(tmp_path)  # damage that is met while writing takes the sound rows with it
    assert (await embedded(tmp_path)).embedded == 0


@pytest.mark.parametrize("entry", ["substr(entry, 1, 99)", "zeroblob(length(entry))", "NULL", "7", "'text'"])
async def test_a_wrong_row_is_a_miss_and_is_mended(tmp_path, entry):
    await embedded(tmp_path)
    with closing(sqlite3.connect(tmp_path / "record_vectors.sqlite")) as table, table:
        table.execute(f"UPDATE checked_vectors SET entry = {entry} WHERE rowid = 5")
    assert [(await embedded(tmp_path)).embedded for _ in range(2)] == [1, 0]


async def test_two_processes_write_at_once(tmp_path, warm_workers):
    keep, batches = VectorCache(tmp_path, "m").keep, [TEXTS[start : start + 3] for start in range(0, len(TEXTS), 3)]
    await asyncio.gather(*(warm_workers.run(100, keep, batch, vectors_of(batch)) for batch in batches))
    assert (await embedded(tmp_path)).embedded == 0


async def test_the_workers_are_kept_busy_and_the_vectors_held_once(tmp_path):
    texts = [str(number) for number in range(12_000)]
    assert (await embedded(tmp_path, texts)).most == Counting.side_by_side
    tracemalloc.start()
    try:
        vectors = await Embedder(EmbeddingModel(name="m", folder=tmp_path), Counting(), tmp_path).vectors(texts)
        assert tracemalloc.get_traced_memory()[1] < 1.6 * vectors.nbytes
    finally:
        tracemalloc.stop()
