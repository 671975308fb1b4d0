"""Loopback stand-ins for arXiv's files and for Europe PMC, and sample papers in their formats."""

import re
from html import escape

from litdeck.tests.standins.openalex import WEB_PAGE, Reply, StandIn, json_reply


class ArxivStandIn(StandIn):
    """`files` maps a path such as /pdf/2401.00001 to bytes or a Reply."""

    def __init__(self):
        super().__init__()
        self.files = {}

    def reply_to(self, request, target):
        found = self.files.get(request.path, Reply(WEB_PAGE, 404))
        return found if isinstance(found, Reply) else Reply(found)


class EuropePmcStandIn(StandIn):
    """With `broken`, a search gets an error, which Europe PMC sends as HTTP 200."""

    def __init__(self):
        super().__init__()
        self.broken = False
        self._records = []
        self._texts = {}

    def add(self, pmcid, text, **ids):
        self._records.append({"source": "MED", "pmcid": pmcid, "isOpenAccess": "Y" if text else "N", **ids})
        self._texts[f"/{pmcid}/fullTextXML"] = text

    def reply_to(self, request, target):
        if request.path != "/search":
            text = self._texts.get(request.path)
            return Reply(text) if text else Reply(status=500 if request.path in self._texts else 404)
        if self.broken or not request.params.get("query"):
            return json_reply(200, {"errCode": 404, "errMsg": "No search criteria provided."})
        asked = re.fullmatch(r'DOI:"(?P<doi>.+)"|EXT_ID:(?P<pmid>\d+) AND SRC:MED', request.params["query"])
        found = [r for r in self._records if asked and r.get(asked.lastgroup) == asked[asked.lastgroup]]
        return json_reply(200, {"version": "6.9", "hitCount": len(found), "resultList": {"result": found}})


def _sections(paper, form, paragraph):
    parts = [part.splitlines() for part in re.split(r"(?m)^#+ ", escape(paper.body))[1:]]
    return "".join(
        form.format(heading, "".join(paragraph.format(line) for line in lines if line and line[0] != "["))
        for heading, *lines in parts
    )


def as_jats(paper, body=True, doctype=False):
    sections = _sections(paper, "<sec><title>{}</title>{}</sec>", "<p>{}</p>")
    return (
        '<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd">' * doctype
        + f"<article><front><article-meta><title-group><article-title>{escape(paper.title)}</article-title>"
        + f"</title-group><abstract><p>{escape(paper.abstract)}</p></abstract></article-meta></front>"
        + f"<body>{sections}</body>" * body
        + "</article>"
    ).encode()


def as_arxiv_html(paper):
    sections = _sections(paper, '<section class="ltx_section"><h2>{}</h2>{}</section>', '<p class="ltx_p">{}</p>')
    return (
        f'<html><body><article class="ltx_document"><h1 class="ltx_title_document">{escape(paper.title)}</h1>'
        f'<div class="ltx_abstract"><p class="ltx_p">{escape(paper.abstract)}</p></div>{sections}</article></html>'
    ).encode()
