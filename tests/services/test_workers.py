import os
import time

import pytest

from litdeck.services.workers import WorkerLost, Workers


async def test_a_hung_or_crashed_task_costs_only_itself():
    with Workers(1) as workers:
        with pytest.raises(WorkerLost, match=r"more than 0\.3 s"):
            await workers.run(0.3, time.sleep, 600)
        with pytest.raises(WorkerLost, match="crashed"):
            await workers.run(60, os._exit, 9)
        assert await workers.run(60, os.getpid) != os.getpid()
