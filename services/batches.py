"""Reading a file of JSON lines, as `--batch` takes them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from .bounded import line_count, read_at_most
from .decoding import decoded
from .errors import BadInput

Line = TypeVar("Line", bound=BaseModel)

MAX_BATCH_MB = 200
MAX_BATCH_LINES = 1_000_000
LONGEST_LINE = 10_000_000  # characters

_CODE_FENCE = re.compile(r"```\w*")


def read_batch(path: Path, shape: type[Line]) -> list[Line]:
    """One item for each line that is not blank, or for each entry of one JSON array. All must be sound."""
    advice = f"Each line must be a JSON object of {', '.join(shape.model_fields)}."
    items = []
    for place, value in _values(_text_of(path), path, advice):
        if isinstance(value, dict):  # or "Paper" would be passed over, as other keys are
            value = {key.strip().lower(): held for key, held in value.items()} | value
        try:
            items.append(shape.model_validate(value))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]]) if fault["loc"] else "it is no object"
            raise BadInput(f"{place} of {path}: {cause}. {advice}") from None
    return items


def _text_of(path: Path) -> str:
    try:
        data = read_at_most(path, MAX_BATCH_MB * 2**20)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if data is None:
        raise BadInput(f"{path} is larger than {MAX_BATCH_MB} MB. Split it.")
    if line_count(text := decoded(data)) > MAX_BATCH_LINES:
        raise BadInput(f"{path} has more than {MAX_BATCH_LINES:,} lines. Split it.")
    return text


def _values(text: str, path: Path, advice: str) -> Iterator[tuple[str, object]]:
    if (entries := _array(text)) is not None:
        yield from ((f"Entry {number}", entry) for number, entry in enumerate(entries, 1))
        return
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if len(line) > LONGEST_LINE:
            raise BadInput(f"Line {number} of {path} is longer than {LONGEST_LINE:,} characters. {advice}")
        line = line.lstrip("\ufeff").strip()  # joined files bring their byte order marks along
        if line and not _CODE_FENCE.fullmatch(line):
            try:
                yield f"Line {number}", from_json(line)
            except ValueError as error:
                cause = str(error).replace("line 1 ", "").replace("recursion limit exceeded", "it is nested too deep")
                raise BadInput(f"Line {number} of {path}: Invalid JSON: {cause}. {advice}") from None


def _array(text: str) -> list[object] | None:
    try:
        return list(from_json(text)) if len(text) <= LONGEST_LINE and re.match(r"\s*\[\s*\{", text) else None
    except ValueError:
        return None
