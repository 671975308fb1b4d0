"""What share of a core nine idle agents and the embedded server use: `uv run benchmarks/idle.py`."""

import asyncio
import tempfile
import time
from pathlib import Path

from litdeck.agents.runner import assembled
from litdeck.agents.server import embedded_server
from litdeck.agents.team import Team
from litdeck.config import Settings
from litdeck.services.stages.run import Run
from litdeck.services.stages.starting import Request, start_run
from litdeck.services.workers import Workers

SECONDS = 60  # long enough for a keep-alive ping


async def measure(run):
    await run.workers.run(60, time.time)  # the pool is up in a real run too
    async with embedded_server() as address, assembled(Team(run, address), user=None):
        before = time.process_time()
        await asyncio.sleep(SECONDS)
        print(f"{(time.process_time() - before) / SECONDS:.2%} of a core over {SECONDS} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Workers() as workers:
        settings = Settings(out=Path(scratch), model=None)
        asyncio.run(measure(Run(start_run(Request(question="idle"), settings), settings, workers, print)))
