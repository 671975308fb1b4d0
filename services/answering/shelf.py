"""Papers that have been read and indexed, ready to be asked. A run's folders serve as well as temporary ones."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ..evidence.cached import cached_index
from ..evidence.embedding import EmbeddingModel
from ..evidence.indexing import index_file, index_paper
from ..files import write_atomically
from ..reading.models import Document
from ..workers import Workers


class Shelf(BaseModel):
    model_config = ConfigDict(frozen=True)

    documents: Path  # holds <id>.json
    index: Path
    model: EmbeddingModel | None

    def add(self, paper: str, document: Document) -> None:
        """Embeds the paper, so run it in a worker."""
        write_atomically(self.documents / f"{paper}.json", document.model_dump_json())
        index_paper(paper, document, self.model, self.index)

    async def take_in(self, paper: str, document: Document, workers: Workers, cache_dir: Path) -> None:
        """`add`, from the cache that reviews fill, or else by the workers."""
        index = await cached_index(document, self.model, workers, cache_dir)
        write_atomically(self.documents / f"{paper}.json", document.model_dump_json())
        write_atomically(index_file(paper, self.index), index)

    def document(self, paper: str) -> Document:
        return Document.model_validate_json((self.documents / f"{paper}.json").read_bytes())
