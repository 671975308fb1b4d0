"""A paper's index, kept as one file so that it is there whole or not at all."""

import io
import zipfile
import zlib
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ..errors import LitdeckError
from ..files import write_atomically
from ..reading.models import Document
from .embedding import EmbeddingModel, Vectors, embed
from .keywords import TermWeights, weigh_passages
from .sentences import Sentence, split_document

_CHUNKS = "chunks.json"
_VECTORS = "vectors.npy"


class IndexUnreadable(LitdeckError):
    """Indexing the paper again mends it."""


class Chunk(BaseModel):
    sentences: list[Sentence]
    terms: TermWeights


class IndexedPaper(BaseModel):
    model: str | None  # the embedding model's name; None if there are no vectors
    chunks: list[Chunk]


def index_paper(paper_id: str, document: Document, model: EmbeddingModel | None, folder: Path) -> int:
    """Write the paper's index and return the number of its chunks. Runs in a worker."""
    archive = build_index(document, model)
    write_atomically(index_file(paper_id, folder), archive)
    return len(read_index(paper_id, folder)[0].chunks)


def build_index(document: Document, model: EmbeddingModel | None) -> bytes:
    """The content of an index file. Runs in a worker."""
    from .chunking import LONGEST_HEADING, chunk_sentences

    groups = chunk_sentences([sentence for sentence in split_document(document) if sentence.part != "boilerplate"])
    texts = [f"{group[0].section[:LONGEST_HEADING]}\n{' '.join(s.text for s in group)}" for group in groups]
    chunks = [Chunk(sentences=group, terms=terms) for group, terms in zip(groups, weigh_passages(texts), strict=True)]
    indexed = IndexedPaper(model=model.name if model else None, chunks=chunks)
    vectors = embed(model, texts) if model else None
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_CHUNKS, indexed.model_dump_json())
        if vectors is not None:
            with archive.open(_VECTORS, "w") as file:
                np.save(file, vectors, allow_pickle=False)
    return packed.getvalue()


def is_indexed(paper_id: str, folder: Path, model: EmbeddingModel | None = None) -> bool:
    """Whether there is a sound index that holds this model's vectors. For BM25 alone, any model's index will do."""
    try:
        indexed, _ = read_index(paper_id, folder)
    except IndexUnreadable:
        return False
    return model is None or indexed.model == model.name


def read_index(paper_id: str, folder: Path) -> tuple[IndexedPaper, Vectors | None]:
    path = index_file(paper_id, folder)
    try:
        with zipfile.ZipFile(path) as archive:
            indexed = IndexedPaper.model_validate_json(archive.read(_CHUNKS))
            vectors = np.load(io.BytesIO(archive.read(_VECTORS)), allow_pickle=False) if indexed.model else None
    except (OSError, KeyError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise IndexUnreadable(f"The index {path} is missing or damaged; delete it and resume the run.") from error
    return indexed, vectors


def index_file(paper_id: str, folder: Path) -> Path:
    return folder / f"{paper_id}.zip"
