"""The path to a Qdrant server, through the client's local mode and through ports that refuse."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from qdrant_client import QdrantClient

from litdeck.config import Settings
from litdeck.services.answering.lookup import Holdings, passages_on
from litdeck.services.answering.shelf import Shelf
from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.evidence.embedding import embed
from litdeck.services.evidence.indexing import index_paper
from litdeck.services.evidence.keywords import weigh_query
from litdeck.services.evidence.qdrant import Collection, QdrantServer
from litdeck.services.evidence.scanning import Scan
from litdeck.services.evidence.search import PassageIndex
from litdeck.services.evidence.table import PassageTable
from litdeck.services.reading.models import Document
from litdeck.tests.services.evidence.papers import BEES, BRIDGES, MODEL

PAPERS = {"bees": BEES, "empty": Document(), "bridges": BRIDGES}
SERVER = QdrantServer(url="http://127.0.0.1:1")  # never dialled: `client` stands for it


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my run") / "index"
    for paper, document in PAPERS.items():
        index_paper(paper, document, MODEL, folder)
    return folder


@pytest.fixture
def table(folder):
    return PassageTable(PAPERS, folder, MODEL.name)


@pytest.fixture
def client(monkeypatch):
    """One local client for all who connect, which counts the batches that it is sent."""
    client = QdrantClient(":memory:")
    upsert, client.batches = client.upsert, []
    client.upsert = lambda name, points, wait: (client.batches.append(len(points)), upsert(name, points))
    monkeypatch.setattr(QdrantServer, "connect", lambda server: client)
    monkeypatch.setattr("litdeck.services.evidence.qdrant._BATCH", 2)
    return client


def names(client):
    return [collection.name for collection in client.get_collections().collections]


@pytest.mark.parametrize("query", ["spraying insecticides on bees", "salt spray and steel cables", "xylophone"])
@pytest.mark.parametrize("papers", [None, ["bridges"], ["unknown"]])
@pytest.mark.parametrize("hybrid", [True, False])
def test_a_scan_ranks_as_qdrant_does(table, query, papers, hybrid):
    asked = weigh_query(query), embed(MODEL, [query])[0] if hybrid else None, papers, 4
    expected = Collection(table).find(*asked)
    assert Scan(table).find(*asked) == [(row, pytest.approx(score)) for row, score in expected]
    assert expected or papers or not hybrid


def test_a_collection_is_uploaded_once_for_each_run_and_content(folder, table, client):
    for _ in range(2):
        index = PassageIndex(PAPERS, folder, MODEL)
        index.open(SERVER)
        assert index.search("rusty metal ropes")[0].paper == "bridges"
    assert (sum(client.batches), max(client.batches)) == (len(table), 2)
    assert names(client)[0].startswith("litdeck-my-run")

    PassageIndex(["bees"], folder, MODEL).open(SERVER)
    Collection(table, SERVER, "another run")
    assert len(names(client)) == 3


@pytest.mark.parametrize("loss", ["half", "all"])
def test_a_collection_that_is_not_whole_is_filled_again(table, client, loss):
    collection = Collection(table, SERVER)
    asked = weigh_query("bees and steel cables"), None, None, 10
    before = collection.find(*asked)
    if loss == "half":
        client.delete(collection.name, list(range(1, len(table))))
    else:
        client.delete_collection(collection.name)
    assert collection.find(*asked) == before != []


def test_the_loser_of_a_race_to_create_uses_the_winners_collection(table, client):
    name = Collection(table, SERVER).name
    exists, answers = client.collection_exists, [False]
    client.collection_exists = lambda name: answers.pop() if answers else exists(name)
    assert Collection(table, SERVER).name == name
    assert sum(client.batches) == len(table)


@pytest.mark.parametrize(
    ("status", "message"),
    [(403, "LITDECK_QDRANT_KEY"), (507, r"refused a request \(507: .*full"), (200, "does not answer as Qdrant does")],
)
def test_a_refusal_is_explained_without_the_key(table, status, message):
    keys = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            keys.append(self.headers["api-key"])
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps({"status": {"error": f"full, {keys[-1]}"}}).encode())

    with HTTPServer(("127.0.0.1", 0), Refusing) as refusing:
        threading.Thread(target=refusing.handle_request, daemon=True).start()
        with pytest.raises(LitdeckError, match=message) as refusal:
            Collection(table, QdrantServer(url=f"http://127.0.0.1:{refusing.server_port}", key="s3cret"))
    assert keys == ["s3cret"]
    assert "s3cret" not in str(refusal.value)


def test_a_key_that_cannot_be_sent_is_bad_input(closed_port):
    with pytest.raises(BadInput, match="LITDECK_QDRANT_KEY"):
        QdrantServer(url=f"http://127.0.0.1:{closed_port}", key="s3\ncret").check()


def test_questions_go_to_the_server_only_when_it_is_set(folder, closed_port):
    def passages(**settings):
        shelf = Shelf(documents=folder, index=folder, model=None)
        holdings = Holdings(shelf=shelf, papers=("bees",), qdrant=QdrantServer.of(Settings(**settings)))
        return passages_on(holdings, "bees", [])

    assert passages()
    with pytest.raises(LitdeckError, match=f"Qdrant server at 127.0.0.1:{closed_port} cannot be reached"):
        passages(qdrant_url=f"http://127.0.0.1:{closed_port}")
