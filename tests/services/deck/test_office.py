import asyncio
import os
import sys

import pytest

from litdeck.services.deck import office
from litdeck.services.deck.office import convert_to_pdf, find_office
from litdeck.services.errors import LitdeckError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a script first on the PATH in LibreOffice's place."""
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def write(script):
        (tmp_path / "soffice").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "soffice").chmod(0o755)

    return write


async def test_without_libreoffice_the_error_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(office, "_usual_places", list)
    assert find_office() is None
    with pytest.raises(LitdeckError, match="not installed"):
        await convert_to_pdf(tmp_path / "a.pptx", tmp_path / "a.pdf")


def test_it_is_found_in_program_files(tmp_path, monkeypatch):
    program = tmp_path / "LibreOffice/program/soffice.exe"
    program.parent.mkdir(parents=True)
    program.touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    assert program in office._usual_places()
    assert find_office() is not None


@pytest.mark.parametrize(("script", "cause"), [("echo Error: no such filter", "no such filter"), ("exit 7", "code 7")])
async def test_a_failure_gives_its_cause(tmp_path, install, script, cause):
    install(script)
    with pytest.raises(LitdeckError, match=cause):
        await convert_to_pdf(tmp_path / "a.pptx", tmp_path / "a.pdf")
    assert not (tmp_path / "a.pdf").exists()


@pytest.mark.parametrize("cancelled", [False, True])
async def test_a_conversion_that_hangs_is_killed_with_its_children(tmp_path, install, cancelled):
    pipe = tmp_path / "pipe"  # it reads as ended only once the child that holds it open is dead
    os.mkfifo(pipe)
    install(f"sleep 1000 > '{pipe}' & wait")
    task = asyncio.create_task(convert_to_pdf(tmp_path / "a.pptx", tmp_path / "a.pdf", 100 if cancelled else 2))
    with await asyncio.to_thread(pipe.open) as held:
        if cancelled:
            task.cancel()
        with pytest.raises(asyncio.CancelledError if cancelled else LitdeckError):
            await task
        assert await asyncio.to_thread(held.read) == ""
