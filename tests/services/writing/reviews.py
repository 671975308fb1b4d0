"""Small reviews to write about."""

from datetime import date

from litdeck.services.claims.models import Claim
from litdeck.services.questions.models import Understanding
from litdeck.services.sources.models import Paper
from litdeck.services.writing.models import Account, Review, Theme


def asked(question):
    return Understanding(question=question, topic=question, keywords=[])


def paper(key, year=2020, **fields):
    defaults = {"title": f"On {key}", "authors": [f"Author {key[0].upper()}"], "read_from": "full_text"}
    return Paper(id=key, year=year, source="user", **defaults | fields)


def claim(key, kind, quote, **fields):
    defaults = {"id": f"{key}-{quote}", "text": quote, "page": 2, "section": "Results"}
    return Claim(paper=key, kind=kind, quote=quote, **defaults | fields)


def review(**fields):
    defaults = {
        "understanding": asked("Do trees cool streets?"),
        "date": date(2026, 3, 4),
        "papers": [paper("ash", 2016), paper("beech", 2019), paper("cedar", 2021), paper("quiz", off_topic=True)],
        "claims": [
            claim("ash", "aim", "We ask how cool streets get.", page=1),
            claim("ash", "method", "We hung sensors on posts."),
            claim("ash", "finding", "Streets were 2 °C cooler.", on_question=True),
            claim("ash", "finding", "Wind made no difference."),
            claim("ash", "limit", "We studied one city.", page=3),
            claim("beech", "finding", "Nights were warmer under trees.", on_question=True),
            claim("beech", "future_work", "Gaps should be tested.", page=4),
            claim("cedar", "method", "We read satellite images."),
            claim("quiz", "finding", "Quizzes aid recall.", on_question=True),
            claim("quiz", "limit", "Learners were volunteers."),
        ],
        "themes": [Theme(name="Air", papers=["ash", "beech"]), Theme(name="Surfaces", papers=["cedar"])],
        "account": Account(own=4, included=4),
    }
    return Review(**defaults | fields)
