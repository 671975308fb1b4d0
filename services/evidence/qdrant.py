"""A table's passages as a Qdrant collection, in memory or on a server. It gets vectors and ids, and no text."""

import hashlib
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, SecretStr

from ...config import Settings
from ..errors import BadInput, LitdeckError
from ..text import one_line
from .embedding import Vectors
from .keywords import TermWeights
from .table import FEWEST_TO_FUSE, Hit, PassageTable

if TYPE_CHECKING:
    from qdrant_client import QdrantClient, models

_DENSE = "dense"
_BM25 = "bm25"
_BATCH = 256  # passages; about 2 MB as JSON
_REQUEST_SECONDS = 30


class QdrantServer(BaseModel):
    model_config = ConfigDict(frozen=True)

    url: str
    key: SecretStr | None = None

    @classmethod
    def of(cls, settings: Settings) -> "QdrantServer | None":
        return cls(url=settings.qdrant_url, key=settings.qdrant_key) if settings.qdrant_url else None

    def __str__(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def connect(self) -> "QdrantClient":
        from qdrant_client import QdrantClient

        from ..sources.addresses import is_loopback

        key = self.key.get_secret_value().strip() if self.key else None
        if key and not (key.isascii() and key.isprintable()):  # the HTTP client's own error would quote it
            raise BadInput("LITDECK_QDRANT_KEY holds a character that no key has. Copy it again.")
        by_proxy = not is_loopback(urlsplit(self.url).hostname or "")
        return QdrantClient(
            url=self.url, api_key=key, timeout=_REQUEST_SECONDS, check_compatibility=False, trust_env=by_proxy
        )

    def check(self) -> str:
        with _explained(self):
            client = self.connect()
            try:
                client.get_collections()
            finally:
                client.close()
        return f"{self} answers"


class Collection:
    """On a server it is named after its run and content, so whoever fills it writes the same points."""

    def __init__(self, table: PassageTable, server: QdrantServer | None = None, run: str = "") -> None:
        from qdrant_client import QdrantClient

        self._table = table
        self._server = server
        self.name = f"litdeck-{re.sub(r'[^A-Za-z0-9]+', '-', run)[:80]}-{_digest(table)}" if server else "passages"
        with _explained(server):
            self._client = server.connect() if server else QdrantClient(":memory:")
            self._fill()

    def find(self, terms: TermWeights, vector: Vectors | None, papers: Sequence[str] | None, limit: int) -> list[Hit]:
        with _explained(self._server):
            if self._server:
                self._fill()  # it may have been deleted since the last question
            return [(int(point.id), point.score) for point in self._query(terms, vector, papers, limit)]

    def close(self) -> None:
        self._client.close()

    def _query(
        self, terms: TermWeights, vector: Vectors | None, papers: Sequence[str] | None, limit: int
    ) -> list["models.ScoredPoint"]:
        from qdrant_client import models

        within = None
        if papers is not None:
            within = models.Filter(must=[models.FieldCondition(key="paper", match=models.MatchAny(any=list(papers)))])
        words = models.SparseVector(**terms.model_dump())
        if vector is None:
            return self._client.query_points(self.name, words, using=_BM25, query_filter=within, limit=limit).points
        depth = max(limit, FEWEST_TO_FUSE)
        searches = [
            models.Prefetch(query=vector.tolist(), using=_DENSE, limit=depth, filter=within),
            models.Prefetch(query=words, using=_BM25, limit=depth, filter=within),
        ]
        fusion = models.FusionQuery(fusion=models.Fusion.RRF)
        return self._client.query_points(self.name, fusion, prefetch=searches, query_filter=within, limit=limit).points

    def _fill(self) -> None:
        from qdrant_client import models

        client, size = self._client, len(self._table)
        if not client.collection_exists(self.name):
            self._create()
        if client.count(self.name, exact=True).count == size:
            return
        client.create_payload_index(self.name, "paper", models.PayloadSchemaType.KEYWORD)
        for first in range(0, size, _BATCH):
            client.upsert(self.name, [self._point(row) for row in range(first, min(first + _BATCH, size))], wait=True)
        if client.count(self.name, exact=True).count != size:
            raise LitdeckError(f"The Qdrant collection {self.name} was changed by someone else. Delete it.")

    def _create(self) -> None:
        from qdrant_client import models

        dense = {}
        if self._table.vectors is not None:
            dense[_DENSE] = models.VectorParams(size=self._table.vectors.shape[1], distance=models.Distance.DOT)
        sparse = {_BM25: models.SparseVectorParams(modifier=models.Modifier.IDF)}
        try:
            self._client.create_collection(self.name, vectors_config=dense, sparse_vectors_config=sparse)
        except Exception:
            if not self._client.collection_exists(self.name):  # or another client was quicker
                raise

    def _point(self, row: int) -> "models.PointStruct":
        from qdrant_client import models

        named: dict[str, models.Vector] = {_BM25: models.SparseVector(**self._table.term_weights(row).model_dump())}
        if self._table.vectors is not None:
            named[_DENSE] = self._table.vectors[row].tolist()
        return models.PointStruct(id=row, vector=named, payload={"paper": self._table.papers[row]})


def _digest(table: PassageTable) -> str:
    digest = hashlib.sha256(ascii(table.papers).encode())
    for array in (table.starts, table.terms, table.weights, table.vectors):
        if array is not None:
            digest.update(array.data)
    return digest.hexdigest()[:16]


@contextmanager
def _explained(server: QdrantServer | None) -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"):  # the client's advice is not for the user
        try:
            yield
        except Exception as error:
            if server is None or isinstance(error, LitdeckError):
                raise
            way_out = "Without LITDECK_QDRANT_URL, the search runs on this machine."
            raise LitdeckError(f"The Qdrant server at {server} {_fault(error, server)}. {way_out}") from None


def _fault(error: Exception, server: QdrantServer) -> str:
    from httpx import TransportError
    from qdrant_client.common.client_exceptions import ResourceExhaustedResponse
    from qdrant_client.http.exceptions import UnexpectedResponse

    if isinstance(cause := getattr(error, "source", None), TransportError):
        return f"cannot be reached: {str(cause) or type(cause).__name__}. Check that it runs"
    if isinstance(error, ResourceExhaustedResponse):
        return "is over its rate limit. Try again later"
    if not isinstance(error, UnexpectedResponse):
        return "does not answer as Qdrant does. Check the address"
    if error.status_code in (401, 403):
        return f"refused access ({error.status_code}). Set LITDECK_QDRANT_KEY to a key that may write"
    said = one_line(error.content.decode(errors="replace"))
    if server.key:
        said = said.replace(server.key.get_secret_value().strip(), "***")
    return f"refused a request ({error.status_code}: {said[:200]})"
