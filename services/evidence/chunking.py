"""Runs of whole sentences, of a size that an embedding model reads in full."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from docling_core.transforms.chunker.doc_chunk import DocMeta
from docling_core.transforms.chunker.hybrid_chunker import HybridChunker
from docling_core.transforms.chunker.tokenizer.base import BaseTokenizer

from ..reading.docling_form import to_docling
from ..reading.models import Document, Paragraph, Section
from .sentences import Sentence

# Well inside the 256 tokens of the smallest models, since the count is an estimate. An estimate keeps the chunks the
# same with any model or none.
CHUNK_TOKENS = 180
LONGEST_HEADING = 80

_TOKEN = re.compile(r"[A-Za-z]{1,9}|\d{1,3}|\S")


def _count_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


class _EstimatingTokenizer(BaseTokenizer):
    def count_tokens(self, text: str) -> int:
        return _count_tokens(text)

    def get_max_tokens(self) -> int:
        return CHUNK_TOKENS

    def get_tokenizer(self) -> Callable[[str], int]:
        return _count_tokens


def chunk_sentences(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """Every sentence lands in one chunk, and no chunk crosses a heading."""
    chunker = HybridChunker(tokenizer=_EstimatingTokenizer())
    chunks: list[list[Sentence]] = []
    for (heading, _), section in groupby(sentences, key=lambda sentence: (sentence.section, sentence.part)):
        heading = heading[:LONGEST_HEADING]
        fitting = list(_fitting_runs(list(section), CHUNK_TOKENS - _count_tokens(heading)))
        paragraphs = [Paragraph(text=" ".join(sentence.text for sentence in run)) for run in fitting]
        document = to_docling(Document(sections=[Section(heading=heading, paragraphs=paragraphs)]))
        runs = {item.self_ref: run for item, run in zip(document.texts[-len(fitting) :], fitting, strict=True)}
        for chunk in chunker.chunk(document):
            assert isinstance(chunk.meta, DocMeta)
            # A sentence that alone overflows comes back in several pieces; it stays whole, in the first.
            if members := [sentence for item in chunk.meta.doc_items for sentence in runs.pop(item.self_ref, [])]:
                chunks.append(members)
    return chunks


def _fitting_runs(sentences: Sequence[Sentence], room: int) -> Iterator[list[Sentence]]:
    """Paragraphs, long ones cut between sentences, since the chunker would cut them at "et al." or a comma."""
    run: list[Sentence] = []
    used = 0
    for sentence in sentences:
        size = _count_tokens(sentence.text)
        if run and (used + size > room or sentence.paragraph != run[-1].paragraph):
            yield run
            run, used = [], 0
        run.append(sentence)
        used += size
    if run:
        yield run
