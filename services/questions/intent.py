"""Telling a research question from chatter. In doubt it is research: a refusal costs more than an empty search."""

import re
from typing import Literal

from ..text import stem, words
from .topic import clean_topic, keywords_of, terms_of

Intent = Literal["research", "chatter"]

EXAMPLE_QUESTION = "How does sleep deprivation affect working memory?"

_SCHOLARLY = re.compile(
    r"\b(?:papers?|literature|research|studies|study|evidence|trials?|meta-analys[ie]s|effects?|affects?|impacts?"
    r"|influences?|causes?|associat\w+|mechanisms?|methods?|models?|algorithms?|risks?|outcomes?|predict\w*"
    r"|compar\w+|improves?|reduces?|increases?|effective\w*|theor\w+)\b"
)
_SMALL_TALK = frozenset(
    stem(word)
    for word in """afternoon anybody anyone anything awesome bored bye cheers cool day evening everyone fine friend
    fun funny goodbye great haha hello hey hi hiya hmm howdy joke like litdeck lol love lovely morning name nice night
    nothing ok okay something sorry stuff sup sure test thank thanks time today weather whatever whats wow yeah yes yo
    """.split()  # noqa: SIM905
)
_ERRAND = re.compile(
    r"^(?:(?:order|book|buy|play|sing|call|send|set|remind|draw|cook|recommend|write|tell|give|make)"
    r" (?:me|us|my|an?|some)\b|translate |turn (?:on|off) |let['’]?s )"
)
_PERSONAL = re.compile(r"\b(?:you|your|yours|u|i|my|me)\b(?![.-]\w)")
_OF_THE_DAY = re.compile(r"\b(?:tonight|tomorrow|yesterday|last night|this (?:weekend|morning|evening)|right now)\b")
_TRIVIA = re.compile(r"\b(?:capital of|who won|what time|what day|recipe for|the weather (?:like|in|today)|a joke)\b")
_KEYBOARD = re.compile(r"asdf|sdfg|qwer|zxcv|hjkl|([a-z])\1{3}|^[b-df-hj-np-tv-xz]{7,}$")
_MOST_TERMS_IN_SMALL_TALK = 3


def intent_of(question: str) -> Intent:
    text = question.casefold()
    topic = clean_topic(question)
    terms = [term.casefold() for term in terms_of(keywords_of(topic))]
    wordlike = [term for term in terms if re.search(r"[^\W\d]", term) and not _KEYBOARD.search(term)]
    subject = [term for term in wordlike if stem(term) not in _SMALL_TALK]
    if _SCHOLARLY.search(text):
        return "research" if wordlike or len(words(topic)) > _MOST_TERMS_IN_SMALL_TALK else "chatter"
    request = re.sub(r"^(?:(?:please|(?:can|could|would|will) you),? )+", "", text)
    errand = _ERRAND.match(request) and not re.match(
        r"tell (?:me|us) (?:about|how|wh)|.*\b(?:review|overview)\b", request
    )
    # "Type I diabetes" has no first person in it.
    personal = _PERSONAL.search(re.sub(r"\b(?:type|phase|class|stage|war|complex) i\b", "", topic.casefold()))
    everyday = _OF_THE_DAY.search(text) or (personal and len(subject) <= _MOST_TERMS_IN_SMALL_TALK)
    return "chatter" if not subject or errand or everyday or _TRIVIA.search(text) else "research"
