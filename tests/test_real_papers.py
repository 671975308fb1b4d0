"""The main job on real papers, audited from outside."""

import json
import shutil
import sys

import pytest

from litdeck.tests.shared_data import DATA, SHARED, needs_shared
from litdeck.tests.ui.commands import litdeck, run

QUESTIONS = {
    "deep_rl": "How have deep RL algorithms been made more stable?",
    "dense_retrieval": "How well do dense retrievers generalise to new domains?",
    "district_heating": "How can district heating networks be made more efficient and reliable?",
}


@needs_shared
@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdftotext")), reason="the audit needs both programs")
@pytest.mark.parametrize("cluster", QUESTIONS)
def test_the_audit_finds_no_fault(cluster, tmp_path):
    papers = DATA / "papers" / cluster
    result = litdeck("review", QUESTIONS[cluster], "--papers", papers, "--offline", "--yes", "--json", cwd=tmp_path)
    assert result.returncode == 0, result.stderr

    audit = run(sys.executable, SHARED / "tools" / "audit_run.py", json.loads(result.stdout)["run"], cwd=tmp_path)

    assert audit.returncode == 0, audit.stdout + audit.stderr
    assert json.loads(audit.stdout)["papers_cited_by_page"] == len(list(papers.glob("*.pdf")))
