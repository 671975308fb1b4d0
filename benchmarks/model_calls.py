"""What side-by-side model calls save: the demo, with a stand-in model that takes a second for each reply.

Usage: python benchmarks/model_calls.py [CONCURRENCY...]
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.synthesist import synthesist

LATENCY = 1.0


class SlowModel:
    def __init__(self):
        self.at_once, self.peaks = Counter(), Counter()
        self.waited = 0.0  # seconds with at least one call in flight
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            if not self.at_once.total():
                self.waited -= time.monotonic()
            self.at_once[request.schema] += 1
            self.peaks[request.schema] = max(self.peaks[request.schema], self.at_once.total())
        time.sleep(LATENCY)
        with self._lock:
            self.at_once[request.schema] -= 1
            if not self.at_once.total():
                self.waited += time.monotonic()
        return synthesist(request)


def measure(concurrency):
    model = SlowModel()
    with tempfile.TemporaryDirectory() as scratch, ModelServer(model, one_at_a_time=False) as server:
        settings = {"MODEL_URL": server.url, "MODEL_CONCURRENCY": str(concurrency), "CACHE_DIR": f"{scratch}/cache"}
        environment = os.environ | {f"LITDECK_{name}": value for name, value in settings.items()}
        command = [Path(sys.executable).with_name("litdeck"), "demo", "--model", "openai/slow", "--out", scratch]
        started = time.monotonic()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - started
    print(f"concurrency {concurrency}: {len(server.requests)} calls, at most {max(model.peaks.values())} at once")
    print(f"  {model.waited:.1f} s with a call in flight, of {seconds:.1f} s; peaks: {dict(model.peaks)}")


if __name__ == "__main__":
    for given in sys.argv[1:] or ["1", "4"]:
        measure(int(given))
