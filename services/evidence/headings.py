"""Headings that a converter wrote as paths, such as "Results > Efficacy", unfolded into levels."""

import re
from collections.abc import Iterator, Sequence

from ..reading.models import Section
from .parts import named_part

_STEP = re.compile(r"(?:^| )(?:[>›»]|::) ")
_LONGEST_PATH = 200
_LONGEST_FIRST_STEP = 5  # words


def unfolded(sections: Sequence[Section]) -> list[Section]:
    """The same text in the same order. A paper with no such heading comes back as it is."""
    result: list[Section] = []
    opened: list[str] = []
    for section in (piece for whole in sections for piece in _cut_at_paths(whole)):
        steps = _steps(section.heading)
        if len(steps) < 2 or not (named_part(steps[0]) or steps[:1] == opened[:1] or len(opened) > 1):
            opened = [section.heading]
            result.append(section)
            continue
        for depth, step in enumerate(steps[:-1]):
            if opened[: depth + 1] != steps[: depth + 1]:
                result.append(Section(heading=step, level=section.level + depth))
        result.append(Section(heading=steps[-1], level=section.level + len(steps) - 1, paragraphs=section.paragraphs))
        opened = steps
    return result


def _steps(heading: str) -> list[str]:
    return [step.strip() for step in _STEP.split(heading)] if len(heading) <= _LONGEST_PATH else [heading]


def _cut_at_paths(section: Section) -> Iterator[Section]:
    """In plain text nothing marks such a heading, so it is read as a paragraph."""
    piece = Section(heading=section.heading, level=section.level)
    for paragraph in section.paragraphs:
        first, *rest = _steps(paragraph.text)
        first = first or section.heading
        is_path = rest and paragraph.page is None and not paragraph.text.endswith(".")
        if is_path and len(first.split()) <= _LONGEST_FIRST_STEP and named_part(first):
            yield piece
            piece = Section(heading=" > ".join([first, *rest]))
        else:
            piece.paragraphs.append(paragraph)
    yield piece
