import pytest

from litdeck.tests.services.knowledge.kilns import kiln_run


@pytest.fixture(scope="session")
def kilns(tmp_path_factory):
    return kiln_run(tmp_path_factory.mktemp("kilns"))
