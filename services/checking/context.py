"""The names that a claim may use beside its quote's, taken from the paper itself."""

import re

from ..reading.models import Document
from ..sources.models import Paper
from ..text import STOPWORDS
from ..writing.citations import short_authors
from .models import Context

_DEFINED = re.compile(r" \(([A-Z][A-Za-z0-9-]{0,9}[A-Z0-9]s?)[);,]")
_NAME = r"([A-Za-z][\w-]{0,20}[A-Z0-9][\w-]{0,20})"
_TITLED = re.compile(r"([A-Z][\w-]{1,24}): ")
_INTRODUCED = re.compile(rf"\b[Ww]e (?:propose|present|introduce|call (?:it|this \w+|our \w+)) {_NAME}(?=[,.:])")
_LOOK_BACK = 150


def context_of(paper: Paper, document: Document, method_name: str | None = None) -> Context:
    methods = _INTRODUCED.findall(document.abstract)[:1]
    titled = _TITLED.match(paper.title)
    if titled and re.search(r"[A-Z]", titled[1][1:]) and not re.search(r"\b(?:review|survey)\b", paper.title, re.I):
        introduced = rf"\b(?:propose|present|introduce|call|called|named|develop)\b[^.]{{0,80}}{re.escape(titled[1])}"
        methods += [titled[1]] if re.search(introduced, document.abstract) else []
    return Context(
        title=paper.title,
        authors=[short_authors(paper)],
        methods=sorted({*methods, method_name} if method_name else set(methods)),
        acronyms=acronyms_of(document),
        year=paper.year,
    )


def acronyms_of(document: Document) -> dict[str, str]:
    return acronyms_in(document.text)


def acronyms_in(text: str) -> dict[str, str]:
    """Each acronym's first definition, as in "district heating (DH)"."""
    acronyms: dict[str, str] = {}
    vocabulary = set(text.split())
    for found in _DEFINED.finditer(text):
        before = re.split(r"[.,;:()\n]", text[max(found.start() - _LOOK_BACK, 0) : found.start()])[-1]
        if found[1] not in acronyms and (long := _long_form(found[1], before)):
            lowered = long[0].lower() + long[1:]
            opened_sentence = before.strip() == long and lowered.islower() and lowered.split()[0] in vocabulary
            acronyms[found[1]] = lowered if opened_sentence else long
    return acronyms


def _long_form(short: str, before: str) -> str | None:
    """The shortest ending of `before` that starts with the acronym's first letter and holds the rest in order."""
    letters = [c.lower() for c in short.removesuffix("s") if c.isalnum()]
    words = before.split()
    for size in range(1, min(len(words), len(letters) + 3) + 1):
        long = " ".join(words[-size:])
        rest = iter(long[1:].lower())
        if words[-size] in STOPWORDS:
            continue
        if long[0].lower() == letters[0] and all(letter in rest for letter in letters[1:]) and len(long) > len(short):
            return long
    return None
