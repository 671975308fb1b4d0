import os

import pytest

from litdeck.config import Settings
from litdeck.services.errors import BadInput
from litdeck.services.settings import load_settings
from litdeck.tests.ui.commands import CHECKOUT


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    return tmp_path / ".env"


def test_flags_go_over_the_environment_over_the_file(env_file):
    env_file.write_text("LITDECK_SLIDES=6\nLITDECK_MAX_PAPERS=6\nLITDECK_MODEL=file\n")
    os.environ.update(LITDECK_MAX_PAPERS="7", LITDECK_MODEL="environment")
    settings = load_settings(model="flag", slides=None)
    assert (settings.slides, settings.max_papers, settings.model) == (6, 7, "flag")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_as_editors_save_it(env_file, encoding):
    env_file.write_bytes('LITDECK_SLIDES = 6\r\n\r\n# where\r\nexport LITDECK_OUT="Übersicht"\r\n'.encode(encoding))
    settings = load_settings()
    assert (settings.slides, settings.out.name) == (6, "Übersicht")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("LITDECK_SLIDES=many", "LITDECK_SLIDES"),
        ("LITDECK_MODEL_URL=localhost:1", "LITDECK_MODEL_URL"),
        ("A=1\n\nLITDECK_MODEL: x", "Line 3"),
    ],
)
def test_a_wrong_setting_is_named(env_file, text, cause):
    env_file.write_text(text)
    with pytest.raises(BadInput, match=cause):
        load_settings()


@pytest.mark.parametrize("file", [".env.example", "docs/settings.md"])
def test_every_setting_is_documented(file):
    text = (CHECKOUT / file).read_text()
    assert [name for name in Settings.model_fields if f"LITDECK_{name.upper()}" not in text] == []
