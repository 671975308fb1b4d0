"""OpenAlex's search and filter languages, evaluated over records in memory."""

import functools
import re

from litdeck.services.text import STOPWORDS, stem, words


class BadQuery(Exception):
    pass


def abstract_of(record):
    index = record.get("abstract_inverted_index") or {}
    return " ".join(word for _, word in sorted((at, word) for word, places in index.items() for at in places))


@functools.cache
def _indexed(text, exact):
    return " " + "  ".join(word if exact else stem(word) for word in words(text)) + " "


def compile_search(text, exact=False):
    """A function from a list of texts to a score, which is 0 if they do not match."""
    if "|" in text or re.search(r"(^|\s)!", text) or (not exact and re.search(r"[*?]", text)):
        raise BadQuery("The search holds a character that is not allowed.")
    if text.count('"') % 2:
        raise BadQuery("A quote is not closed.")
    tokens = re.findall(r'"[^"]*"|[()]|[^\s()"]+', text)[::-1]

    def indexed(value):
        return _indexed(value, exact)

    def either():
        parts = [every()]
        while tokens and tokens[-1] == "OR":
            tokens.pop()
            parts.append(every())
        return lambda body: sum(part(body) for part in parts)

    def every():
        parts = [single()]
        while tokens and tokens[-1] not in ("OR", ")"):
            if tokens[-1] == "AND":
                tokens.pop()
            parts.append(single())
        return lambda body: sum(scores) if all(scores := [part(body) for part in parts]) else 0

    def single():
        if not tokens or tokens[-1] in ("AND", "OR", ")"):
            raise BadQuery("An operator lacks its term.")
        token = tokens.pop()
        if token == "NOT":
            negated = single()
            return lambda body: int(not negated(body))
        if token == "(":
            inner = either()
            if not tokens or tokens.pop() != ")":
                raise BadQuery("A bracket is not closed.")
            return inner
        if token.lower() in STOPWORDS:
            return lambda body: 1
        phrase = indexed(token)
        return lambda body: body.count(phrase)

    score = either()
    if tokens:
        raise BadQuery("A bracket is not opened.")
    return lambda texts: score("|".join(map(indexed, texts)))


def _short(value):
    return re.sub(r"^https://(openalex|doi)\.org/", "", str(value)).lower()


_FIELDS = {
    "type": lambda record: [record.get("type")],
    "language": lambda record: [record.get("language")],
    "doi": lambda record: [record.get("doi")],
    "openalex": lambda record: [record.get("id")],
    "cites": lambda record: record.get("referenced_works") or [],
    "referenced_works": lambda record: record.get("referenced_works") or [],
    "is_oa": lambda record: [bool((record.get("open_access") or {}).get("is_oa"))],
    "has_abstract": lambda record: [bool(record.get("abstract_inverted_index"))],
    "has_content.pdf": lambda record: [bool((record.get("has_content") or {}).get("pdf"))],
    "is_retracted": lambda record: [bool(record.get("is_retracted"))],
    "is_pulled": lambda record: [bool(record.get("is_pulled"))],
}


def compile_filter(clause, works):
    """A test of one record, from one `name:value`."""
    name, _, value = clause.partition(":")
    if not value or value.count("|") >= 100:
        raise BadQuery(f"Invalid filter: {clause}")
    if value.startswith("!"):
        negated = compile_filter(f"{name}:{value[1:]}", works)
        return lambda record: not negated(record)
    for sign, combine in (("|", any), (" ", all)):  # a + arrives as a space
        if sign in value:
            parts = [compile_filter(f"{name}:{part}", works) for part in value.split(sign)]
            return lambda record, parts=parts, combine=combine: combine(part(record) for part in parts)
    if name in _FIELDS:
        return lambda record: _short(value) in map(_short, _FIELDS[name](record))
    if name == "cited_by":
        citing = [work for work in works if _short(work["id"]) == _short(value)]
        return lambda record: any(record["id"] in work["referenced_works"] for work in citing)
    if name in ("from_publication_date", "to_publication_date") and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        low, high = (value, "9999") if name.startswith("from") else ("0", value)
        return lambda record: low <= (record.get("publication_date") or "") <= high
    if name in ("publication_year", "cited_by_count") and (found := re.fullmatch(r"([<>]?)(\d+)(?:-(\d+))?", value)):
        number = int(found[2])
        low, high = {">": (number + 1, 10**12), "<": (0, number - 1), "": (number, int(found[3] or number))}[found[1]]
        return lambda record: record.get(name) is not None and low <= record[name] <= high
    raise BadQuery(f"{clause} is not a valid filter.")
