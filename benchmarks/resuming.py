"""Stops one review at every message in every way, resumes it each time, and compares it with an undisturbed one.

    unshare --map-root-user --mount python benchmarks/resuming.py [kill] [ctrl-c] [xmpp] [disk] [writes]

`xmpp` kills a Prosody server, which must be installed.
`disk` fills a tmpfs that holds the run, the cache and the temporary files, which is what needs `unshare`.
`writes` runs in this process, once for each file that a review writes, and lets the disk be full from there on.
"""

import asyncio
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from litdeck.config import Settings
from litdeck.services.errors import LitdeckError
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.trace import read_trace
from litdeck.services.workers import Workers
from litdeck.tests.prosody import Prosody
from litdeck.tests.reviewing import Bench
from litdeck.tests.standins.openalex import OpenAlexStandIn
from litdeck.tests.stopping import OWN_PAPER, Finished, Sittings, disk_full_from, ending_of, result_of, stock

KINDS = ("kill", "ctrl-c", "xmpp", "disk", "writes")


def places_in(run: Path) -> list[str]:
    """Each kind of message, and the start of LibreOffice, as the trace spells them."""
    messages = [line.type for line in read_trace(RunFolder(run).trace) if line.event == "message"]
    places = [f'"type":"{kind}"' for kind in dict.fromkeys(messages) if kind not in ("approved", "done")]
    return [*places[:-1], "make_pdf", places[-1]]


def differences(run: Path, expected: dict[str, Any]) -> list[str]:
    result = result_of(run)
    return [f"{name}: {value}"[:400] for name, value in result.items() if value != expected[name]]


@contextlib.contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=False)


def fill(ballast: Path) -> None:
    with ballast.open("wb") as file:
        for _ in range(20):  # the run may free a little meanwhile
            with contextlib.suppress(OSError):
                os.posix_fallocate(file.fileno(), file.seek(0, os.SEEK_END), shutil.disk_usage(ballast).free)


async def stop(kind: str, sittings: Sittings, place: str) -> tuple[int, str]:
    with contextlib.ExitStack() as stack:
        if kind == "xmpp":
            server = stack.enter_context(Prosody(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        process = sittings.start(*(["--xmpp", server.address] if kind == "xmpp" else []))
        if await sittings.reach(process, place):
            if kind == "kill":
                process.kill()
            elif kind == "ctrl-c":
                os.killpg(process.pid, signal.SIGINT)  # as a terminal does, to the workers too
            elif kind == "xmpp":
                server.kill()
            else:
                process.send_signal(signal.SIGSTOP)  # filling takes longer than some steps
                fill(sittings.home / "ballast")
                process.send_signal(signal.SIGCONT)
                stack.callback((sittings.home / "ballast").unlink)
        ending: tuple[int, str] = await ending_of(process)
        return ending


async def chain(kind: str, home: Path, openalex: OpenAlexStandIn, undisturbed: Path) -> list[str]:
    sittings, finished, faults = Sittings(home, openalex), Finished(openalex), []
    for place in places_in(undisturbed):
        if sittings.has_traced(place):  # the stop before came too late for it
            continue
        code, said = await stop(kind, sittings, place)
        print(f"  {kind} at {place}: exit {code}, {' '.join(said.strip().splitlines()[-2:-1])[:110]}", flush=True)
        finished.note(sittings.path)
        faults += [f"traceback at {place}: {said}"] * ("Traceback" in said)
        faults += [f"orphan at {place}: {name}" for name in await sittings.orphans()]
    code, said = await ending_of(sittings.start())
    finished.note(sittings.path)
    if code:
        return [*faults, said]
    return faults + [f"repeated {it}" for it in finished.repeated] + differences(sittings.path, result_of(undisturbed))


async def every_write(home: Path, openalex: OpenAlexStandIn) -> list[str]:
    faults = []
    with Workers() as workers, mock.patch("litdeck.agents.renderer.find_office", return_value=None):
        bench = Bench(Settings(out=home, cache_dir=Path(os.devnull), openalex_url=openalex.url), workers, home)

        async def review(last: float) -> int:
            bench.start(papers=[OWN_PAPER], offline=False, sources=["openalex"])
            with disk_full_from(lambda number, _: number > last) as written, contextlib.suppress(LitdeckError, OSError):
                await bench.resume()
            return len(written)

        writes, expected = await review(float("inf")), result_of(bench.path)
        print(f"  {writes} writes", flush=True)
        for last in range(writes):
            finished = Finished(openalex)
            await review(last)
            finished.note(bench.path)
            await bench.resume()
            finished.note(bench.path)
            found = [*finished.repeated, *differences(bench.path, expected)]
            print(f"  after write {last}: {found or 'the same'}", flush=True)
            faults += [f"after write {last}: {fault}" for fault in found]
    return faults


async def main(kinds: list[str]) -> int:
    count = 0
    with tempfile.TemporaryDirectory() as scratch, OpenAlexStandIn() as openalex:
        stock(openalex)
        undisturbed = Sittings(Path(scratch, "undisturbed"), openalex)
        if kinds != ["writes"] and (ending := await ending_of(undisturbed.start()))[0]:
            sys.exit(ending[1])
        for kind in kinds:
            (home := Path(scratch, kind)).mkdir()
            with small_disk(home) if kind == "disk" else contextlib.nullcontext():
                sweep = (
                    every_write(home, openalex) if kind == "writes" else chain(kind, home, openalex, undisturbed.path)
                )
                faults = await sweep
            print(f"{kind}: {len(faults)} faults", *faults, sep="\n  ", flush=True)
            count += len(faults)
    return int(count > 0)


if __name__ == "__main__":
    if set(sys.argv[1:]) - set(KINDS):
        sys.exit(__doc__)
    sys.exit(asyncio.run(main(sys.argv[1:] or list(KINDS))))
