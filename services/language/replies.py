"""From a model's text to a typed reply."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from pydantic import ValidationError

from .models import Reply

LONGEST_REPLY = 1_000_000  # characters
_MOST_OBJECTS = 50
_FAULTS_NAMED = 3
_OBJECT_START = re.compile(r'\{\s*["}]')


def parse_reply(text: str, schema: type[Reply]) -> Reply:
    """The last JSON object that fits, whatever stands around it. Raises ValueError with what to do better."""
    if len(text) > LONGEST_REPLY:
        raise ValueError("the reply was far too long")
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    if not text.strip():
        raise ValueError("the reply was empty")
    faults: list[str] = []
    for candidate in reversed(list(islice(_objects(text), _MOST_OBJECTS))):
        fields = {name for key, field in schema.model_fields.items() for name in (key, field.alias)}
        if candidate and not fields & candidate.keys():  # or a schema of defaults would accept anything
            faults.append(f"it has none of the fields {', '.join(schema.model_fields)}")
            continue
        try:
            return schema.model_validate_json(json.dumps(candidate))
        except RecursionError:
            faults.append("it is nested too deeply")
        except ValidationError as error:
            found = error.errors()[:_FAULTS_NAMED]
            faults.append("; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in found))
    raise ValueError(f"the reply does not fit the schema: {faults[0]}" if faults else "the reply is not valid JSON")


def _objects(text: str) -> Iterator[dict[str, object]]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return  # what follows lies inside a broken object, and is not a reply of its own
        yield found
