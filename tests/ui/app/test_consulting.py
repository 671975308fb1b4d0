"""How long agents stay with a finished review, and who may put requests to it."""

import asyncio
import os
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from litdeck.config import Settings
from litdeck.services.answering.requests import Reply, Request
from litdeck.services.errors import BadInput, LitdeckError
from litdeck.services.runs.folder import RunFolder
from litdeck.tests.ui.app.hosting import folder_with_files
from litdeck.ui.app import consultations
from litdeck.ui.app.desk import Desk
from litdeck.ui.app.studio import Studio


async def test_agents_stay_until_the_review_changes_or_they_are_idle(tmp_path, monkeypatch):
    seen, left = [], asyncio.Event()

    async def put(request):
        if not request.text:
            raise BadInput("No words.")
        return Reply(use="ask")

    @asynccontextmanager
    async def consultation(*_):
        seen.append("came")
        yield SimpleNamespace(put=put)
        seen.append("left")
        left.set()

    monkeypatch.setattr("litdeck.agents.consulting.consultation", consultation)
    folder, settings, question = RunFolder(tmp_path), Settings(), Request(text="Why?")
    folder.work.mkdir()
    folder.review.path.touch()
    kept = consultations.Consultations(lambda: asyncio.sleep(0), None)
    with pytest.raises(BadInput):
        await kept.put(folder, settings, Request())
    assert await kept.put(folder, settings, question)
    assert seen == ["came"]

    os.utime(folder.review.path, (0, 0))
    await kept.put(folder, settings, question)
    await left.wait()
    assert sorted(seen) == ["came", "came", "left"]

    left.clear()
    monkeypatch.setattr(consultations, "IDLE_SECONDS", 0)
    await kept.put(folder, settings, question)
    await left.wait()
    assert await kept.put(folder, settings, question)
    assert seen.count("came") == 3
    await kept.close()


def test_a_guest_needs_their_own_review_key_and_uploads(tmp_path):
    with Studio(Settings(out=tmp_path)) as studio:
        ada, bo = (Desk(studio, user, tmp_path / user) for user in ("ada", "bo"))
        folder = folder_with_files(tmp_path / "ada")
        name, manifest = folder.path.name, folder.manifest.load()
        with pytest.raises(BadInput, match="being worked on"):
            ada.consult(name, Request(text="Why?"))
        manifest.state, manifest.settings = "done", manifest.settings.model_copy(update={"model": "openai/some-model"})
        folder.manifest.save(manifest)

        for desk, refusal in ((ada, "needs your own key"), (bo, "no such review")):
            with pytest.raises(LitdeckError, match=refusal):
                desk.consult(name, Request(text="Why?"))
            with pytest.raises(LitdeckError, match=refusal):
                desk.update(name)
        with pytest.raises(BadInput, match="that you have uploaded"):
            ada.add(name, [folder.report], [])
        with pytest.raises(BadInput, match="no PDF of that paper"):
            ada.cited_picture(name, "../x", 1, "words", close_up=False)
