"""An invented review of kiln jackets, written straight into a run folder."""

from datetime import date

from litdeck.services.claims.models import Claim
from litdeck.services.claims.relating import relate
from litdeck.services.questions.models import Understanding
from litdeck.services.reading.models import Document
from litdeck.services.runs.folder import RunFolder
from litdeck.services.sources.models import Paper
from litdeck.services.writing.models import Review
from litdeck.tests.services.evidence.papers import section

FROST = "Future work should test whether the jacket survives winter frost and sleet."
FROST_AGAIN = "Future studies should test whether such a jacket survives winter frost."
SMOKE = "Our study is limited because we did not measure chimney smoke."
TAKES_UP = "We measured how a jacket survives winter frost in twelve outdoor kilns."
BUILDS = "We propose RainWrap, a waxed jacket which builds on Double KW (Poe, 2014)."

_CLAY = "Old, O. (2009). The heat balance of clay walls. Kiln Letters 1."
_ROE = "Roe, I. (2011). Felted jackets for kilns. Kiln Letters 3."
_POE = "Poe, A. (2014). Two layers of felt. Kiln Letters 6."
_LOE = "Loe, B. (2015). Painted <b>chimneys</b> & soot. Kiln Letters 7."
_MOE = "Moe, C. (2018). Waxed jackets in winter frost. Kiln Letters 10."
_PADDING = " ".join(f"Firing {number} lasted until the evening." for number in range(130))


def _paper(id, title, author, year, abstract, methods, discussion, references, **record):
    sections = [
        section("Abstract", abstract, page=1),
        section("Methods", methods, page=2),
        section("Results", _PADDING, page=2),
        section("Discussion", discussion, page=3),
    ]
    pages = [abstract, f"{methods}\n{_PADDING}", discussion]
    paper = Paper(id=id, title=title, authors=[author], year=year, source="user", read_from="full_text", **record)
    return paper, Document(sections=sections, references=references, page_texts=pages)


def papers():
    return [
        _paper(
            "rain",
            "Waxed jackets in winter frost",
            "Cy Moe",
            2018,
            f"{BUILDS} {TAKES_UP}",
            "We logged heat loss (HL) as described by Old (2009). The HL of RainWrap stayed low in all of the storms.",
            "Chimneys have been painted too (Loe, 2015). RainWrap is cheap.",
            [_CLAY, _POE, _LOE, "Zed, Z. (2001). A note on the price of firewood. Kiln Letters 0."],
        ),
        _paper(
            "double",
            "Two layers of felt",
            "Al Poe",
            2014,
            "We propose Double KW, which extends KW (Roe, 2011) with a second layer. Double KW halves heat losses.",
            "We sewed Double KW by hand, and we follow Moe (2018) in waxing its seams (Old, 2009).",
            FROST_AGAIN,
            [_CLAY, _ROE, _MOE],
        ),
        _paper(
            "single",
            "Felted jackets for kilns",
            "Ida Roe",
            None,
            "We propose KW, a felted jacket. Heat loss is the main cost of every firing. KW is cheap.",
            "We wrapped ten kilns in KW to lower their heat loss.",
            f"{FROST} {SMOKE}",
            [_CLAY],
            retracted=True,
        ),
        _paper("paint", "Painted <b>chimneys</b> & soot", "Bo Loe", 2015, "We painted six chimneys.", "", "", []),
    ]


def save_run(path, read, claims=()):
    folder = RunFolder(path)
    records, documents = [paper for paper, _ in read], {paper.id: document for paper, document in read}
    for paper, document in documents.items():
        folder.document(paper).save(document)
    relations = relate(records, documents, "kilns")
    folder.relations.save(relations)
    understanding = Understanding(question="kilns", topic="kilns", keywords=["kilns"])
    folder.review.save(
        Review(understanding=understanding, date=date(2020, 1, 1), papers=records, claims=claims, cites=relations.cites)
    )
    return RunFolder(path)


def kiln_run(path):
    stated = [("single", "future_work", FROST), ("single", "limit", SMOKE), ("double", "future_work", FROST_AGAIN)]
    claims = [
        Claim(id=f"{paper}-{number}", paper=paper, kind=kind, text=text, quote=text, page=3, section="Discussion")
        for number, (paper, kind, text) in enumerate(stated)
    ]
    return save_run(path, papers(), claims)
