"""Reading the settings, with errors that say which one is wrong."""

import io
from pathlib import Path
from typing import Any

from dotenv import load_dotenv
from dotenv.parser import parse_stream
from pydantic import ValidationError

from ..config import Settings
from .decoding import decoded
from .errors import BadInput

ENV_FILE = Path(".env")


def _load_env_file(path: Path) -> None:
    """Into the environment, because providers' keys are read from there too."""
    try:
        text = decoded(path.read_bytes())
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    stream = io.StringIO(text, newline=None)
    for entry in parse_stream(stream):
        if entry.error:
            line = entry.original.line + len(entry.original.string) - len(entry.original.string.lstrip("\n"))
            raise BadInput(f"Line {line} of {path} is not of the form NAME=value. Correct it or remove it.")
    stream.seek(0)
    load_dotenv(stream=stream, interpolate=False)


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    if ENV_FILE.is_file():
        _load_env_file(ENV_FILE)
    given = {name: value for name, value in flags.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        origin = f"--{name.replace('_', '-')}" if name in given else f"LITDECK_{name.upper()}"
        raise BadInput(f"{origin} is not valid: {fault['msg'].removeprefix('Value error, ')}.") from None
