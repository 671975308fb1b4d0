"""Reading the settings, with errors that say which one is wrong."""

import logging
import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_origin

from pydantic import ValidationError

from ..config import Settings
from .env_file import read_env_file
from .errors import BadInput

ENV_FILE = Path(".env")

_PREFIX = "LITDECK_"
_KINDS = {_PREFIX + name.upper(): field.annotation for name, field in Settings.model_fields.items()}
_KNOWN = frozenset({*_KINDS, "LITDECK_DEBUG"})
_MOST_WARNINGS = 10


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    from_file = _load_env_file()
    _warn_of_misspelt([*from_file, *os.environ])
    given = {name: value for name, value in flags.items() if value is not None}
    for name, kind in _KINDS.items():
        if name in os.environ and name.removeprefix(_PREFIX).lower() not in given:
            os.environ[name] = _as_meant(name, os.environ[name], kind)
    try:
        return Settings(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        origin = f"--{name.replace('_', '-')}" if name in given else _PREFIX + name.upper()
        raise BadInput(f"{origin} is not valid: {fault['msg'].removeprefix('Value error, ')}.") from None
    except RuntimeError:  # from Path.expanduser
        raise BadInput("A folder in the settings starts with ~ and no known user. Write ~/ or the full path.") from None


def _load_env_file() -> Iterable[str]:
    """Into the environment, because providers' keys are read from there too. Returns the file's names."""
    if not ENV_FILE.is_file():
        if (from_notepad := ENV_FILE.with_name(f"{ENV_FILE.name}.txt")).is_file():
            _warn(f"{from_notepad} is not read. Rename it to {ENV_FILE.name}.")
        return []
    values = read_env_file(ENV_FILE)
    for name, value in values.items():
        if value is not None:
            try:
                os.environ.setdefault(name, value)
            except ValueError:
                raise BadInput(f"{ENV_FILE} holds a character that this system's locale cannot. Use UTF-8.") from None
    return values


def _as_meant(name: str, value: str, kind: Any) -> str:
    plain = value.strip()
    if get_origin(kind) is Literal:
        return plain.lower()
    if kind in (float, float | None) and re.fullmatch(r"\d+,\d\d?", plain):
        return plain.replace(",", ".")
    if kind is int and re.fullmatch(r"\d{1,3}[.,]\d{3}", plain):  # 5.000 would pass for 5
        raise BadInput(f"{name} is not valid: write {plain} as a whole number, without a point or a comma.")
    return value if plain else ""


def _warn_of_misspelt(names: Iterable[str]) -> None:
    """A line with no "=" may hold a secret, so only the word at its start is shown."""
    strange = (name for name in dict.fromkeys(names) if name.upper() not in _KNOWN and re.match(r"(?i)\W*lit", name))
    for name in list(strange)[:_MOST_WARNINGS]:
        word = re.split(r"[^\w-]", re.sub(r"^\W+", "", name))[0][:60]
        is_ours = word.upper().startswith("LITDECK")
        nearest = get_close_matches(word.upper(), _KNOWN, n=1, cutoff=0.8 if is_ours else 0.9)
        if word in _KNOWN:
            _warn(f"The line with {word} is ignored. Write it as {word}=value.")
        elif nearest or is_ours:
            hint = f"Did you mean {nearest[0]}?" if nearest else "The settings are listed in docs/settings.md."
            _warn(f"{word} is no setting, and is ignored. {hint}")


@cache
def _warn(message: str) -> None:
    logging.getLogger(__name__).warning(message)
