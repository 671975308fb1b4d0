"""From a question to its topic, limits and first queries."""

import re
from typing import Annotated

from pydantic import BaseModel, Field

from ..errors import BadInput
from ..language.models import LanguageModel, Prompt
from ..text import one_line, stems
from .limits import take_limits
from .models import Query, Understanding
from .queries import first_queries
from .topic import clean_topic, keywords_of

MAX_QUESTION_LENGTH = 2000
_ROOT_LENGTH = 4  # "stable" and "stability" have different stems


def checked_question(question: str) -> str:
    question = one_line(question)
    if not question:
        raise BadInput('The question is empty. Put one in quotes: litdeck review "How do ...?"')
    if len(question) > MAX_QUESTION_LENGTH:
        raise BadInput(f"The question is longer than {MAX_QUESTION_LENGTH:,} characters. Shorten it.")
    return question


def understand(question: str, this_year: int) -> Understanding:
    limits, rest = take_limits(question, this_year)
    topic = clean_topic(rest) or question
    keywords = keywords_of(topic)
    return Understanding(
        question=question, topic=topic, keywords=keywords, limits=limits, queries=first_queries(keywords, topic)
    )


class _Topic(BaseModel):
    topic: str


class SearchConcepts(BaseModel):
    concepts: list[Annotated[list[str], Field(min_length=1, max_length=5)]] = Field(min_length=1, max_length=4)


_INSTRUCTIONS = (
    "You prepare a literature search. Name the two to four concepts that a paper on the topic must mention. "
    "For each concept list up to five words or short phrases that authors use for it, the topic's own wording first, "
    "with acronyms spelt out. Add no years, numbers or other limits."
)


async def propose_query(understanding: Understanding, model: LanguageModel) -> Query:
    """A further query with synonyms. A model is never asked for limits: small ones invent them."""

    asked = _roots(understanding.topic)

    def on_topic(reply: SearchConcepts) -> list[list[str]]:
        """Every concept must match, so one that the model adds, such as a likely answer, would narrow the search."""
        return [concept for concept in reply.concepts if asked & _roots(" ".join(concept))]

    def check(reply: SearchConcepts) -> None:
        phrases = [phrase for concept in reply.concepts for phrase in concept]
        if any(not 0 < len(phrase.split()) <= 5 for phrase in phrases):
            raise ValueError("each entry must be a phrase of one to five words")
        if any(number not in understanding.topic for number in re.findall(r"\b\d{3,}\b", " ".join(phrases))):
            raise ValueError("it holds a year or number that the topic does not")
        if not on_topic(reply):
            raise ValueError("each concept must begin with the topic's own wording")

    prompt = Prompt(
        task="queries", instructions=_INSTRUCTIONS, material=_Topic(topic=understanding.topic), max_tokens=400
    )
    reply = await model.ask(prompt, SearchConcepts, check)
    return Query(groups=[[one_line(phrase) for phrase in concept] for concept in on_topic(reply)])


def _roots(text: str) -> set[str]:
    return {stem[:_ROOT_LENGTH] for stem in stems(text)}
