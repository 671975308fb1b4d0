"""Authors' names, given name first, from the many ways in which exports list them."""

import re

_LONGEST_NAME = 500  # characters; what is longer is no person's, and is kept as it is

_SEPARATOR = re.compile(r"[;|\n]")
_AND = re.compile(r",? (?:and|AND|&) ")
_REMARK = re.compile(r" ?\([^()]*\)|,? et al\.?$")  # Scopus's author numbers, affiliations, "(Ed.)"
_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|2nd|3rd|\dth")
_NOBODY = re.compile(r"others|et al\.?|\[?anon(?:ymous|\.)?\]?,?|\[?no authors? .*|n/a|(?-i:NA|nan)|\W*", re.I)
_BODY = re.compile(
    r"\b(?:group|consortium|committee|organi[sz]ation|association|society|institutes?|collaborat\w+|investigators|team"
    r"|cent(?:er|re)s?|department|council|university|agency|ministry|network|task force|college|commission)\b",
    re.I,
)
_PARTICLE = re.compile(r"(?:van|von|de|der|den|del|della|da|di|dos|du|la|le|el|al|ter|ten) ", re.I)


def authors_in(values: list[str], *, apart: bool) -> list[str]:
    """`apart`: the format gives each name on its own, so commas and "and" belong to the name."""
    names = [name for value in values for name in _split(_REMARK.sub("", value), apart and len(values) > 1, apart)]
    return [_given_first(name) for name in (" ".join(name.split()) for name in names) if not _NOBODY.fullmatch(name)]


def _split(text: str, one_of_several: bool, apart: bool) -> list[str]:
    if text.startswith("['") and text.endswith("']"):  # a Python list, as ASReview writes it
        return re.split(r"""['"], ['"]""", text[2:-2])
    if _SEPARATOR.search(text):
        parts = _SEPARATOR.split(text)
        # PubMed lists people with commas, and a group after a semicolon.
        listed = len(parts) == 2 and _BODY.search(parts[1]) and not _BODY.search(parts[0])
        return [*_split_at_commas(parts[0]), parts[1]] if listed else parts
    if one_of_several or (apart and (text.count(",") < 2 or _BODY.search(text))):
        return [text]
    if _BODY.search(text) and "," not in text:
        return [text]
    return [name for part in _AND.split(text) for name in _split_at_commas(part)]


def _split_at_commas(text: str) -> list[str]:
    """Tells "Roe, Jo" and "Roe, J., Doe, A." from "Jo Roe, Al Doe" and "Roe J, Doe A"."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if parts and _SUFFIX.fullmatch(part) and part != "II" and len(parts[-1]) < _LONGEST_NAME:  # II may be initials
            parts[-1] += f" {part}"
        elif not _NOBODY.fullmatch(part):
            parts.append(part)
    names: list[str] = []
    at = 0
    while at < len(parts):
        pair = parts[at : at + 2]
        inverted = len(pair) == 2 and _is_inverted(*pair)
        names.append(", ".join(pair) if inverted else pair[0])
        at += 1 + inverted
    return names


def _is_inverted(family: str, given: str) -> bool:
    if any(map(_is_initials, family.split()[1:])) and not _SUFFIX.fullmatch(family.split()[1]):
        return False
    if all(map(_is_initials, given.split())):
        return True
    bare = [word for word in _PARTICLE.sub("", family).split() if not _SUFFIX.fullmatch(word)]
    return len(bare) == 1 or " " not in given or _is_initials(given.split()[-1])


def _given_first(name: str) -> str:
    if len(name) > _LONGEST_NAME or _BODY.search(name):
        return name.strip(" ,.")
    parts = [part.split() for part in name.split(",") if part.strip()]
    suffixes = [part.pop() for part in parts if (len(parts) > 2 or len(part) > 1) and _SUFFIX.fullmatch(part[-1])]
    family, *rest = [part for part in parts if part] or [[]]
    given = [word for part in rest for word in part]
    if not given and not _is_initials(family[0] if family else ""):
        while (
            len(family) > 1
            and _is_initials(family[-1])
            and not (given and family[-1].isalpha() and len(family[-1]) > 1)
        ):
            given.insert(0, family.pop())
    elif not given and len(family) > 1 and not family[-1].isupper():  # "JA Roe"
        given = [family.pop(0)]
    shouted = "".join(family).isupper()  # "LI, YAN" has a given name, and "LI, YZ" initials
    spelt = [
        _dotted(word)
        if _is_initials(word) and not (shouted and re.fullmatch(r"\w*[AEIOU]\w*", word) and len(word) > 2)
        else word
        for word in given
    ]
    return " ".join([*spelt, *family, *suffixes])


def _is_initials(word: str) -> bool:
    letters = word.replace(".", "").replace("-", "")
    return letters.isalpha() and letters.isupper() and len(letters) <= (5 if "." in word[:-1] else 3)


def _dotted(initials: str) -> str:
    return "-".join(" ".join(f"{letter}." for letter in part if letter != ".") for part in initials.split("-"))
