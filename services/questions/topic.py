"""A question's clean topic and its key words."""

import re

from ..text import STOPWORDS, stem

_POLITENESS = re.compile(
    r"^(?:(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: there| litdeck)?[ ,.!]+"
    r"|(?:please|ok|okay|so)[ ,]+"
    r"|(?:can|could|would|will) you |i(?:['’]d| would) like (?:you )?(?:to )?|i (?:want|need) (?:you )?(?:to )?"
    r"|i(?:['’]m| am) (?:interested in|looking for|curious about|researching) |help me (?:to )?)+",
    re.IGNORECASE,
)
_REQUEST = re.compile(
    r"^(?:(?:find|show|give|get|tell|write|make|do|prepare|summari[sz]e|review|survey|explain|know|search(?: for)?)"
    r" (?:me |us )?(?:about )?)?"
    r"(?:(?:an?|the|some|all) )?(?:(?:recent|latest|current|key|systematic|short) )*"
    r"(?:(?:literature review|papers|studies|articles|literature|research|review|overview|survey|evidence|deck|slides)"
    r" (?:on|about|of|into|regarding|for) )?",
    re.IGNORECASE,
)
_THANKS = re.compile(r"[ ,]*\b(?:please|thanks|thank you)[ .!]*$", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W_]+(?:[-.'’][^\W_]+)*[+#]*|[,;:?!()]")

# Words that frame a question and would be no help in finding its papers.
_FRAMING = frozenset(
    stem(word)
    for word in """affect approach article author best better cited compare comparison conclude current different
    effect evidence exist existing find finding get give go good happen help highly impact improve influence key kind
    know known latest lead literature look made main make method much need new overview paper please publication
    published really recent relationship research result review role say show study summarise summarize summary
    technique tell thing type use used versus want way well work cause""".split()  # noqa: SIM905
)
# Framing words that are topical in a compound: "remote work", "lead exposure".
_ENDS_COMPOUND = frozenset(["work", "use", "review", "method", "impact", "effect"])
_STARTS_COMPOUND = frozenset(["work", "working", "lead", "impact", "well", "role", "type"])
_AUXILIARIES = frozenset(["do", "does", "did", "can", "could", "will", "would", "may", "might"])


def clean_topic(question: str) -> str:
    """The question without greetings, thanks and "find me papers on"."""
    plain = _THANKS.sub("", _POLITENESS.sub("", question))
    asked = _REQUEST.match(plain)
    # "Do statins work?" and "The gut microbiome" start like a request and are none.
    if asked and not re.fullmatch(r"(?:do )?(?:(?:an?|the|some|all) )?", asked[0], re.IGNORECASE):
        plain = plain[asked.end() :].rstrip("?.")
    return plain.strip(" ,;:")


def keywords_of(topic: str) -> list[str]:
    """The runs of topical words, as written."""
    tokens = [re.sub(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))$", "", token) for token in _TOKEN.findall(topic)]
    topical = [_is_topical(token, shouted=topic.isupper()) for token in tokens]
    verb = _verb_position(tokens)
    runs: list[list[str]] = [[]]
    for place, token in enumerate(tokens):
        ends = token.casefold() in _ENDS_COMPOUND and place > 0 and topical[place - 1]
        starts = token.casefold() in _STARTS_COMPOUND and any(topical[place + 1 : place + 2])
        if topical[place] or ((ends or starts) and place != verb):
            runs[-1].append(token)
        elif runs[-1]:
            runs.append([])
    return list(dict.fromkeys(" ".join(run) for run in runs if run))


def _verb_position(tokens: list[str]) -> int | None:
    """In "Do statins work?", the only framing word after the auxiliary must be the verb."""
    start = next((place for place, token in enumerate(tokens) if token.casefold() in _AUXILIARIES), len(tokens))
    framing = [place for place in range(start + 2, len(tokens)) if stem(tokens[place]) in _FRAMING]
    return framing[0] if len(framing) == 1 else None


def _is_topical(word: str, shouted: bool) -> bool:
    if word.isupper() and len(word) > 1 and not shouted:  # WHO, IT, US
        return word not in ("AND", "OR", "NOT")
    if word.casefold() in ("learned", "learnt"):  # unlike "learning"
        return False
    return word[:1].isalnum() and word.casefold() not in STOPWORDS and stem(word) not in _FRAMING


def terms_of(keywords: list[str]) -> list[str]:
    """Each key word once."""
    return list({stem(word): word for phrase in keywords for word in phrase.split()}.values())
