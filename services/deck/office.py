"""LibreOffice, where it is installed, turns the deck into a PDF."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from ..errors import LitdeckError
from ..files import replacing
from ..text import one_line

CONVERSION_SECONDS = 300.0
_LONGEST_CAUSE = 300


def _usual_places() -> list[Path]:
    bundle = "Applications/LibreOffice.app/Contents/MacOS/soffice"
    programs = [os.environ.get(name) for name in ("PROGRAMFILES", "PROGRAMFILES(X86)")]
    windows = [Path(folder, "LibreOffice", "program", "soffice.exe") for folder in programs if folder]
    return [Path("/", bundle), Path(os.path.expanduser("~"), bundle), *windows]


def find_office() -> Path | None:
    if found := shutil.which("soffice") or shutil.which("libreoffice"):
        return Path(found)
    return next((place for place in _usual_places() if place.is_file()), None)


def _kill_with_children(process: asyncio.subprocess.Process) -> None:
    if sys.platform == "win32":
        if process.returncode is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)


async def _run(command: list[str], log: Path, seconds: float) -> int:
    with log.open("wb") as output:
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        except OSError as error:
            raise LitdeckError(f"LibreOffice ({command[0]}) did not start: {error.strerror}. Reinstall it.") from None
    try:
        async with asyncio.timeout(seconds):
            return await process.wait()
    except TimeoutError:
        raise LitdeckError(
            f"LibreOffice made no PDF within {seconds:g} s and was stopped. Export one from the .pptx file."
        ) from None
    finally:
        _kill_with_children(process)
        await process.wait()


async def convert_to_pdf(pptx: Path, destination: Path, seconds: float = CONVERSION_SECONDS) -> None:
    if (office := find_office()) is None:
        raise LitdeckError("LibreOffice is not installed. Install it for a PDF, or export one from the .pptx file.")
    with tempfile.TemporaryDirectory(prefix="litdeck-office-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        # Conversions that share a profile are handed to whichever came first, or dropped.
        profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
        options = ["--headless", "--norestore", "--convert-to", "pdf:impress_pdf_Export", "--outdir", str(scratch)]
        code = await _run([str(office), profile, *options, str(pptx.resolve())], scratch / "log", seconds)
        made = scratch / f"{pptx.stem}.pdf"
        if code or not made.is_file():
            said = one_line((scratch / "log").read_text(encoding="utf-8", errors="replace"))[-_LONGEST_CAUSE:]
            cause = said.rstrip(".") or f"it ended with code {code}"
            raise LitdeckError(f"LibreOffice made no PDF of {pptx.name}: {cause}. Export one from the .pptx file.")
        with replacing(destination) as target:
            shutil.copyfile(made, target)
