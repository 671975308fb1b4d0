"""A typed JSON file."""

from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from ..errors import LitdeckError
from ..files import write_atomically

Value = TypeVar("Value")


class Stored(Generic[Value]):
    """Read once and then remembered, which is safe because only the holder of a run's lock writes to it."""

    def __init__(self, path: Path, shape: TypeAdapter[Value], empty: Value | None = None) -> None:
        self.path = path
        self._shape = shape
        self._empty = empty
        self._value = None if path.exists() else empty

    def exists(self) -> bool:
        return self.path.exists()

    def load(self) -> Value:
        if self._value is None:
            try:
                self._value = self._shape.validate_json(self.path.read_bytes())
            except (FileNotFoundError, ValidationError) as error:
                fault = "missing" if isinstance(error, FileNotFoundError) else "damaged"
                raise LitdeckError(f"{self.path} is {fault}. Restore it from a copy, or start a new review.") from error
        return self._value

    def save(self, value: Value) -> None:
        write_atomically(self.path, self._shape.dump_json(value, indent=2) + b"\n")
        self._value = value

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._value = self._empty
