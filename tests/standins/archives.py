"""The stand-ins that hold full texts, and sample papers in their formats."""

import re
from html import escape

from litdeck.tests.standins.arxiv import ArxivStandIn
from litdeck.tests.standins.europepmc import EuropePmcStandIn

__all__ = ["ArxivStandIn", "EuropePmcStandIn", "as_arxiv_html", "as_jats"]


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
