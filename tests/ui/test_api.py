import sys

import pytest

import litdeck
from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.tests.ui.commands import run


def test_a_bad_argument_is_named_and_leaves_no_folder(tmp_path):
    with pytest.raises(litdeck.BadInput, match="from_year"):
        litdeck.review(DEMO_QUESTION, from_year="lately", out=tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_importing_the_package_imports_nothing_else_of_it(tmp_path):
    code = "import sys, litdeck; print(*(name for name in sys.modules if name.startswith('litdeck.')))"
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout == "\n"
