"""The only edits made to a quote without a model. None of them changes what it says."""

import re
from collections.abc import Iterator, Mapping

from ..text import one_line, squeezed
from .marks import OPENING_POINTER, drop_marks

_CONNECTIVE = (
    r"moreover|furthermore|additionally|also|besides|further|finally|lastly|first(?:ly)?|second(?:ly)?|third(?:ly)?"
    r"|next|however|nevertheless|nonetheless|yet|thus|therefore|hence|consequently|accordingly|indeed|meanwhile"
    r"|(?:more |most )?(?:notably|importantly|interestingly|surprisingly|remarkably|crucially|specifically)"
    r"|similarly|likewise|conversely|overall|altogether|taken together|as a result|as expected|to this end"
    r"|in (?:addition|conclusion|summary|sum|short|particular|contrast|fact|other words)|by contrast"
    r"|on the other hand|for (?:example|instance)|to (?:conclude|summari[sz]e|sum up)"
)
_THIS_PAPER = r"in (?:this|the (?:present|current)) (?:paper|work|study|article|research|review|report|section)"
_SEEN = r"(?:shown|found|observed|seen|noted|noticed|concluded|demonstrated)"
_THAT_OPENERS = (
    r"we (?:(?:also|further|then|first|have|can|empirically|experimentally) ){0,2}"
    r"(?:show(?:ed|n)?|find|found|demonstrated?|observed?|concluded?|see|noted?|noticed?|report(?:ed)?"
    r"|confirm(?:ed)?|discover(?:ed)?|proved?|establish(?:ed)?)(?: here)?"
    r"|(?:(?:our|the|these|this) )?(?:(?:experimental|empirical|present|extensive) )?"
    r"(?:results?|findings?|experiments|analys[ie]s|study|work|paper|data) (?:(?:also|further|has|have|clearly) )?"
    r"(?:show(?:s|ed|n)?|demonstrate[sd]?|reveal(?:s|ed)?|confirm(?:s|ed)?|found|finds)"
    rf"|it (?:is|was|can|should) (?:also )?(?:be )?{_SEEN}|it is worth (?:noting|mentioning)|note"
)
_LEAD_IN = re.compile(
    rf"(?:(?:{_CONNECTIVE}|{_THIS_PAPER}), "
    rf"|(?:here,?|{_THIS_PAPER}|moreover|furthermore|additionally|finally|in addition) (?=we )"
    r"|(?:however|moreover|furthermore|thus|therefore|hence) (?=(?:the|a|an|it|this|these|there|our|we) )"
    rf"|(?P<clause>(?:{_THAT_OPENERS}) that,? ))",
    re.IGNORECASE,
)
_ANY_LEAD_IN = re.compile(
    rf"(?:(?:{_THAT_OPENERS}) that,? (?=\S)|(?:{_THIS_PAPER}|here|and|but|so|then|now|again|in this (?:way|regard)),"
    rf"|(?:{_THIS_PAPER}|moreover|furthermore|additionally|finally|lastly|thus|therefore|hence|consequently|also|but|and"
    r"|nevertheless|nonetheless|notably|importantly|interestingly|in addition(?! to)) "
    r"|however (?!much|many|long)"
    r"|(?:results?|conclusions?|findings|methods?|background|interpretation|abstract):"
    rf"|(?:{_CONNECTIVE}) (?=we |the |our )) ?",
    re.IGNORECASE,
)
_INNER_LEAD_IN = re.compile(
    rf"(?<=[,;] )(?:{_THAT_OPENERS}) that |, (?:however|therefore|moreover|furthermore|thus|in addition),"
)
_SECOND_CLAUSE = re.compile(r"(?:\b(?:and|but|or)|[,;]) (?:also )?that\b")
_PLAIN_OPENING = re.compile(r"(?:a(?= )|[a-z]{2,}(?![\w]))")
_MOST_EDITS = 8
_FEWEST_WORDS_LEFT = 2

_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur|us)\b")
_CANNOT_NAME = re.compile(r"\b(?:[Oo]urs|ourselves|[Ww]e['’]\w+|[Ll]et us|[Ww]e (?:can|see|know|need)|they|their)\b")
ADVERB = r"(?:also|then|first|further|now|thus|therefore|here|instead|(?!apply)[a-z]{3,}ly)"
_VERB_AFTER_WE = re.compile(rf" ((?:{ADVERB} )*)([a-z-]+)")
_IRREGULAR = {"have": "has", "are": "is", "do": "does", "were": "was", "focus": "focuses"}
_UNCHANGING = frozenset(
    [
        "found",
        "built",
        "chose",
        "made",
        "ran",
        "took",
        "gave",
        "saw",
        "did",
        "had",
        "began",
        "drew",
        "held",
        "kept",
        "led",
        "sought",
        "will",
        "would",
        "could",
        "may",
        "might",
        "must",
        "should",
    ]
)
VERBS = frozenset(
    """achieve adapt add address adopt aim analyse analyze apply argue assess assume believe build call carry collect
    combine compare compute conclude conduct consider construct contribute create define demonstrate derive describe
    design develop discuss employ establish estimate evaluate examine expect explore extend find fine-tune formulate
    give highlight hope hypothesise hypothesize identify illustrate implement improve include intend introduce
    investigate leave leverage make measure model obtain observe offer outline perform plan present propose prove
    provide recommend release replace report review run select show simulate study suggest take test train use
    utilise utilize validate verify""".split()  # noqa: SIM905
)
_JOINED_WORD = re.compile(rf"(?:\b(?:and|but|or|then)|,) (?:{ADVERB} )?([a-z-]+)")

_LONE_WORD = re.compile(r"(?<!\S)(?:(?P<article>an?|^An?) )?(?P<word>[A-Z][\w-]+)(?=[.,;:]?(?:$| (?![(\d])))")
_PART_OF_NAME = re.compile(r"(?:\d|[a-z,] [A-Z][\w-]+) $")  # "5 MW", "with Double DQN"
_VOWEL_SOUND = re.compile(r"(?!uni|us[ae]|ut|eu|one)[aeiou]|hour", re.IGNORECASE)
_LONGEST_WORD = 40


def tidy(sentence: str) -> str:
    """Drop citation marks, figure pointers and the opening lead-in. Hedges and conditions stay.

    Give a quote of several sentences whole: a "However," inside it is then kept.
    """
    return list(tidy_steps(sentence))[-1]


def tidy_steps(sentence: str) -> Iterator[str]:
    """The sentence, then what is left of it after each edit."""
    text = one_line(sentence)
    yield text
    for _ in range(_MOST_EDITS):
        shorter = drop_marks(text)
        if shorter == text:
            shorter = drop_lead_in(text)
        if shorter == text or len(shorter.split()) < _FEWEST_WORDS_LEFT:
            return
        text = shorter if shorter[:3] == text[:3] else _capitalised(shorter)
        yield text


def name_authors(text: str, name: str) -> str | None:
    """'We propose X' as 'Schaul et al. propose X'. None if it has no "we" or "our", or would not read well."""
    first = _FIRST_PERSON.search(text)
    if not first or first[0] == "us" or _CANNOT_NAME.search(text):
        return None
    before, after = text[: first.start()], text[first.end() :]
    if first[0].casefold() == "our":
        if after.startswith((" knowledge", " best knowledge", " own")):
            return None
        name += "’s"
    elif not (name.endswith("et al.") or (" and " in name and not name.startswith("“"))):
        singular = _in_singular(after)
        if singular is None:
            return None
        after = singular
    later = {"we": "they", "We": "They", "our": "their", "Our": "Their", "us": "them"}
    return before + name + _FIRST_PERSON.sub(lambda word: later[word[0]], after)


def spell_out(text: str, acronyms: Mapping[str, str]) -> str:
    """'SM fell' as 'Soil moisture (SM) fell', at each acronym's first use that can take it. See `acronyms_of`."""
    done: set[str] = set()

    def spelt(found: re.Match[str]) -> str:
        short, before = found["word"], text[: found.start("word")]
        long = acronyms.get(short)
        if not long or short in done or squeezed(long) in squeezed(text) or re.search(r"[\d()\[\]]", long):
            return found[0]
        if before.count("(") > before.count(")") or _PART_OF_NAME.search(before[-_LONGEST_WORD:]):
            return found[0]
        done.add(short)
        if article := found["article"]:
            return f"{article[0]}{'n' if _VOWEL_SOUND.match(long) else ''} {long} ({short})"
        return f"{_capitalised(long) if not before or before.endswith('. ') else long} ({short})"

    return _LONE_WORD.sub(spelt, text)


def third_person(verb: str) -> str:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb]
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def _in_singular(predicate: str) -> str | None:
    found = _VERB_AFTER_WE.match(predicate)
    if not found:
        return None
    verb, rest = found[2], predicate[found.end() :]
    if any(word in VERBS or word in _IRREGULAR for word in _JOINED_WORD.findall(rest)):
        return None  # a second verb may share the subject, or may not
    if verb in VERBS or verb in _IRREGULAR:
        return f" {found[1]}{third_person(verb)}{rest}"
    return predicate if verb in _UNCHANGING or re.search(r"[^e]ed$", verb) else None


def drop_lead_in(text: str) -> str:
    if pointer := OPENING_POINTER.match(text):
        return text[pointer.end() :]
    found = _LEAD_IN.match(text)
    if not found or (found["clause"] and _SECOND_CLAUSE.search(text, found.end())):
        return text  # "We show that A and that B" needs its opening
    return text[found.end() :]


def drop_any_lead_in(text: str) -> str:
    """Also where the rest may read badly, so it serves only for comparing."""
    shorter = drop_lead_in(text)
    found = _ANY_LEAD_IN.match(text)
    return text[found.end() :] if found and shorter == text else shorter


def drop_inner_lead_ins(text: str) -> str:
    """'In dry soil, we find that mulch helps' as 'In dry soil, mulch helps'."""
    return _INNER_LEAD_IN.sub("", text)


def _capitalised(text: str) -> str:
    """'pH', 'mBERT', 'k-means' and 'word2vec' keep their case."""
    return text[0].upper() + text[1:] if _PLAIN_OPENING.match(text) else text
