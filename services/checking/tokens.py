"""Text as the words, numbers and signs that carry its meaning."""

import re
import unicodedata
from dataclasses import dataclass

_SAME = str.maketrans({**dict.fromkeys("−–‐‑‒", "-"), "’": "'", "µ": "μ", "⩽": "≤", "⩾": "≥", "∼": "~"})
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CONTRACTION = re.compile(r"(?:\b(ca)n|\b(wo)n|n)'t\b|\b([Cc]an)not\b")
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w)\]%°])(?<![\d%] )[-+])?"
    r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)*|(?<![\w.)\]%])\.\d+))"
    r"|[^\W\d_][^\W_]*|'s\b|(?<=[\d%] )-(?=\d)|[^\s.,;:()\[\]\"'“”‘—_-]"
)
_DIGITS = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


@dataclass(frozen=True)
class Token:
    text: str
    key: str  # equal for equal tokens: "The" and "the", "1,000" and "1000", but not "mW" and "MW"
    is_number: bool = False
    opens: bool = False  # it starts a sentence, so a capital says nothing
    in_name: bool = False  # the 19 of "COVID-19"

    @property
    def is_name(self) -> bool:
        if not self.text[0].isalpha() or len(self.text) < 2:
            return self.in_name
        return any(c.isupper() or c.isdigit() for c in self.text[1:]) or (self.text[0].isupper() and not self.opens)


def tokenize(text: str) -> list[Token]:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), unicodedata.normalize("NFC", text))
    text = _CONTRACTION.sub(_in_full, text.translate(_SAME))
    tokens: list[Token] = []
    end = 0
    for found in _TOKEN.finditer(text):
        word, is_number = found[0], bool(found["number"])
        opens = not tokens or tokens[-1].text in "?!" or any(c in text[end : found.start()] for c in ".:")
        is_unit = not opens and tokens[-1].is_number and len(word) <= 2 and found.start() - end <= 1
        key = word.replace(",", "") if is_number else word.lower() if word.istitle() and not is_unit else word
        in_name = is_number and not opens and text[end : found.start()] == "-" and tokens[-1].is_name
        tokens.append(Token(word, key, is_number, opens, in_name))
        end = found.end()
    return tokens


def keys(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(text))


def written_numbers(text: str) -> set[str]:
    """Every number written in digits, without its sign."""
    return set(_DIGITS.findall(_THOUSANDS.sub("", text)))


def _in_full(found: re.Match[str]) -> str:
    return f"{'will' if found[2] else 'can' if found[1] or found[3] else ''} not"
