"""Reading a file of JSON lines, as `--batch` takes them."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from .decoding import decoded
from .errors import BadInput

Line = TypeVar("Line", bound=BaseModel)

MAX_BATCH_MB = 200


def read_batch(path: Path, shape: type[Line]) -> list[Line]:
    """One item for each line that is not blank. Nothing is returned unless every line is sound."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BATCH_MB * 2**20 + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(raw) > MAX_BATCH_MB * 2**20:
        raise BadInput(f"{path} is larger than {MAX_BATCH_MB} MB. Split it.")
    items = []
    for number, line in enumerate(decoded(raw).split("\n"), 1):
        try:
            items += [shape.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join([*map(str, fault["loc"]), fault["msg"]])
            fields = ", ".join(shape.model_fields)
            raise BadInput(f"Line {number} of {path}: {cause}. Each line must be a JSON object of {fields}.") from None
    return items
