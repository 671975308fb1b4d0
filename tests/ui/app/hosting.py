"""The app's server in a thread, behind its real guard, with a page of one event that tells who asked."""

import json
import os
import secrets
import threading
from contextlib import contextmanager
from unittest import mock

import httpx

from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.runs.library import create_run
from litdeck.services.runs.models import RunOptions
from litdeck.ui.app.serving import build_app, listen
from litdeck.ui.app.studio import Studio


def _page(studio):
    import gradio as gr

    def tell(file, request: gr.Request):
        return f"{studio.desk(request).user} {os.path.basename(file or '')}".strip()

    with gr.Blocks() as page:
        gr.Button().click(tell, gr.File(), gr.Textbox())
    return page


@contextmanager
def hosted(settings):
    """Yields the studio and its address."""
    import uvicorn

    with mock.patch.dict(os.environ), Studio(settings) as studio, listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(build_app(studio, "127.0.0.1", _page), log_config=None, ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield studio, f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join(30)


def visitor(url):
    return httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False)  # plain HTTP; loads no certificates


def folder_with_files(home):
    folder = create_run(home, DEMO_QUESTION, RunOptions(max_papers=1, slides=5, embedding_model="none"))
    for name in ("report.html", "report.md", "final.pptx", "papers/a.html", "papers/a.xml", "work/x.json", ".env"):
        (folder.path / name).parent.mkdir(exist_ok=True)
        (folder.path / name).write_text(f"<p>{name}</p>")
    return folder


def upload(client, name="paper.pdf"):
    return client.post("/gradio_api/upload", files={"files": (name, secrets.token_bytes(20))}).json()[0]


def click(client, path=None, tab=None):
    """What the page's event returns, or the status of its refusal."""
    tab, file = tab or secrets.token_hex(5), path and {"path": path, "meta": {"_type": "gradio.FileData"}}
    joined = client.post("/gradio_api/queue/join", json={"data": [file], "fn_index": 0, "session_hash": tab})
    if joined.status_code != 200:
        return joined.status_code
    lines = client.get("/gradio_api/queue/data", params={"session_hash": tab}).text.splitlines()
    messages = [json.loads(line.removeprefix("data:")) for line in lines if line]
    return next(message for message in messages if message["msg"] == "process_completed")["output"]["data"][0]
