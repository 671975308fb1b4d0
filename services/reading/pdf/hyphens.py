"""Joining lines, with the paper's own spelling to tell a real hyphen from a line break's."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HEAD = re.compile(r"[^\W\d_]+")
_TAIL = re.compile(r"[^\W\d_]+(?=-$)")
_HYPHENATED_HEADS = frozenset(["self", "well", "non", "cross", "half", "quasi", "zero", "high", "low", "long"])
_HYPHENATED_TAILS = frozenset(["based", "driven", "specific", "related", "dependent", "free", "aware", "wise", "scale"])
_ENDINGS = frozenset(["ing", "ed", "er", "ers", "est", "ly", "ness", "ment", "ments", "able", "less", "ity", "ally"])
_PREFIXES = frozenset(
    """in on be to for an as at or the per pro con com dis pre re de sub out over under with inter there where
    how""".split()  # noqa: SIM905
)


class Spelling:
    def __init__(self, lines: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        broken = False
        for line in lines:
            tokens = _TOKEN.findall(line.casefold())[broken:]
            broken = line.endswith("-")
            for token in tokens[: -1 if broken else None]:
                parts = token.split("-")
                self.words.update(parts)
                if len(parts) > 1:
                    self.pairs.update(pairwise(parts))

    def seam(self, before: str, after: str) -> tuple[int, str]:
        """How many characters to cut from the end of `before`, and what to put between it and `after`."""
        if before[-1:] in ("–", "—", "/") and before[-2:-1] != " ":
            return 0, ""
        if not before.endswith("-") or before.endswith(" -"):
            return 0, " "
        head, tail = _TAIL.search(before[-40:]), _HEAD.match(after)
        if not head or not tail:
            return 0, ""
        first, second = head.group().casefold(), tail.group().casefold()
        if second in ("and", "or") and not self.words[first + second] and self.words[first]:
            return 0, " "  # "short- and long-term"
        if self.words[first + second] or self.pairs[first, second]:
            return int(self.words[first + second] >= self.pairs[first, second]), ""
        if tail.group()[0].isupper() != head.group().isupper():
            return 0, ""
        return int(not self._is_compound(first, second)), ""

    def _is_compound(self, first: str, second: str) -> bool:
        if second in _ENDINGS or first in _PREFIXES:
            return False
        if first in _HYPHENATED_HEADS or second in _HYPHENATED_TAILS or len(first) == 1:
            return True
        if min(len(first), len(second)) < 3 or not self.words[first] or self._knows(first + second):
            return False
        return bool(self.words[second]) or (len(second) > 5 and self._knows(second))

    def _knows(self, word: str) -> bool:
        """In this form or with another ending."""
        return any(self.words[form] for form in (word + "s", word + "ed", word[:-1], word[:-2]))

    def joined(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in lines:
            if parts:
                cut, between = self.seam(parts[-1], line)
                parts[-1] = parts[-1][: len(parts[-1]) - cut] + between
            parts.append(line)
        return "".join(parts)
