import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from litdeck.services.evidence.embedding import EmbeddingModel, EmbeddingUnavailable, embed, is_downloaded, prepare
from litdeck.tests.services.evidence.papers import MODEL

PREPARE = """
import sys
from litdeck.services.evidence.embedding import *
try:
    prepare(EmbeddingModel(name=sys.argv[1], folder=sys.argv[2]))
except EmbeddingUnavailable as error:
    print(error)
"""


class BrokenHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)

    def log_message(self, *_):
        pass


def test_rows_are_unit_vectors_in_input_order_whatever_their_neighbours():
    texts = ["A long sentence on the rusting of buried steel pipes. " * 9, "bees", "", "corroded iron tubes"]
    vectors = embed(MODEL, texts)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[1] == pytest.approx(embed(MODEL, ["bees"])[0], abs=1e-6)
    assert vectors[0] @ vectors[3] > vectors[0] @ vectors[1]


def test_no_texts_and_unencodable_texts():
    assert embed(MODEL, []).shape == (0, 384)
    assert embed(MODEL, ["half a pair \ud800"]).shape == (1, 384)


def test_a_downloaded_model_needs_no_network(monkeypatch, tmp_path):
    prepare(MODEL)
    moved = EmbeddingModel(name=MODEL.name, folder=tmp_path)
    moved.files.symlink_to(MODEL.files)
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    monkeypatch.setattr(socket.socket, "connect", lambda *address: attempts.append(address))
    prepare(moved)
    assert embed(moved, ["bees"]).shape == (1, 384)
    assert attempts == []


def test_a_failing_hub_gives_one_line_and_leaves_no_model(tmp_path):
    with HTTPServer(("127.0.0.1", 0), BrokenHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        command = [sys.executable, "-c", PREPARE, MODEL.name, str(tmp_path)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
        hub.shutdown()
    assert "could not be downloaded" in done.stdout
    assert "503" in done.stdout
    assert (done.stdout.count("\n"), done.stderr) == (1, "")
    assert not is_downloaded(EmbeddingModel(name=MODEL.name, folder=tmp_path))


def test_an_unknown_name_says_which_setting_to_change(tmp_path):
    with pytest.raises(EmbeddingUnavailable, match="LITDECK_EMBEDDING_MODEL"):
        prepare(EmbeddingModel(name="../no/such-model", folder=tmp_path))


def test_damaged_files_name_the_folder_to_delete(tmp_path):
    model = EmbeddingModel(name=MODEL.name, folder=tmp_path)
    model.files.mkdir()
    (model.files / "tokenizer.json").write_text("{")
    with pytest.raises(EmbeddingUnavailable, match="delete that folder"):
        embed(model, ["bees"])
