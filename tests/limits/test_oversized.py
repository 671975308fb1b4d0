import json
import subprocess
import sys

import pytest

oversized = pytest.importorskip("litdeck.tests.limits.oversized")  # Windows has no resource module


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_each_oversized_input_is_refused_by_name_under_a_cap_on_memory_and_time(tmp_path):
    ended = subprocess.run([sys.executable, "-m", oversized.__name__, tmp_path], capture_output=True, text=True)
    said = dict(map(json.loads, ended.stdout.splitlines()))
    wrong = {name: said.get(name) for name, (_, due) in oversized.CASES.items() if due not in said.get(name, "")}
    assert (wrong, ended.returncode) == ({}, 0), ended.stderr
