"""Which of a question's words a text uses, allowing for word forms and acronyms."""

from ..text import STOPWORDS, stem, words

_SHORTEST_ROOT = 4


class Vocabulary:
    def __init__(self, text: str) -> None:
        tokens = words(text)
        self._initials = "".join(" " if token in STOPWORDS else token[0] for token in tokens)
        self._by_root: dict[str, set[str]] = {}
        joined = [word.replace("-", "") for word in text.split() if "-" in word]  # "post-menopausal"
        for word in set(map(stem, tokens + words(" ".join(joined)))):
            self._by_root.setdefault(word[:_SHORTEST_ROOT], set()).add(word)
        self._may_spell_out = len(tokens) < 600  # in a long text, any few initials occur by chance

    def has(self, term: str) -> bool:
        if any(all(self._has_stem(stem(part)) for part in words(form)) for form in {term, term.replace("-", "")}):
            return True
        acronym = term.removesuffix("s")
        return self._may_spell_out and acronym.isupper() and len(acronym) > 1 and acronym.casefold() in self._initials

    def _has_stem(self, wanted: str) -> bool:
        """The stemmer keeps "stable" from "stability" and "generalise" from "generalize"; a shared root joins them."""
        return any(_same_root(known, wanted) for known in self._by_root.get(wanted[:_SHORTEST_ROOT], ()))


def _same_root(first: str, second: str) -> bool:
    shorter, longer = sorted((len(first), len(second)))
    length = max(_SHORTEST_ROOT, shorter - 1, longer - 3)
    return first[:length] == second[:length]
