"""Where a run keeps the papers that can be asked."""

from ...config import Settings
from ..errors import BadInput
from ..evidence.embedding import EmbeddingModel
from ..evidence.qdrant import QdrantServer
from ..runs.folder import RunFolder
from .lookup import Holdings, shelf_in


def holdings_of(folder: RunFolder, settings: Settings) -> Holdings:
    """As the folder is now, since papers may be added while it is being consulted."""
    current = RunFolder(folder.path)
    model = EmbeddingModel(name=current.manifest.load().settings.embedding_model, folder=settings.model_dir)
    if not current.research.exists() or not current.research.load().papers:
        raise BadInput(f"{folder.path.name} has not read any papers, so it cannot be asked. Resume it first.")
    return Holdings(
        shelf=shelf_in(current.work / "documents", current.index, model),
        papers=tuple(paper.id for paper in current.research.load().papers),
        edition=current.research.path.stat().st_mtime_ns,
        qdrant=QdrantServer.of(settings),
    )
