import pytest

from litdeck.services.reading.arxiv_html import FORMULA, plain_maths, read_arxiv_html
from litdeck.services.reading.models import UnreadablePaper

PAGE = rb"""<html><body><nav><p class="ltx_p">Menu</p></nav><article class="ltx_document">
<h1 class="ltx_title_document">Owls</h1><div class="ltx_authors"><span class="ltx_personname">Jo Roe<sup>1</sup>
Al Doe<br>Some College</span></div><div class="ltx_abstract"><h6>Abstract</h6><p class="ltx_p">Owls hear.</p></div>
<section class="ltx_section"><h2><span class="ltx_tag">1 </span>Results</h2><div class="ltx_para"><p class="ltx_p">Hits
rose by <math alttext="12\%"><mn>12</mn></math><span class="ltx_note"><sup>1</sup>A note.</span>.</p></div>
<figure class="ltx_table"><figcaption>Table 1: Hits.</figcaption><table class="ltx_tabular"><tr class="ltx_tr">
<td colspan="2">A</td><td>B</td></tr></table></figure><figure><figcaption>Figure 1: Snow.</figcaption></figure>
</section><section class="ltx_bibliography"><h2>References</h2><li class="ltx_bibitem">
<span class="ltx_tag_bibitem">[1]</span>Poe. Voles.</li></section></article></body></html>"""


def test_the_parts_are_kept_apart():
    paper = read_arxiv_html(PAGE)
    assert (paper.title, paper.authors, paper.references) == ("Owls", ["Jo Roe", "Al Doe"], ["Poe. Voles."])
    assert [section.heading for section in paper.sections] == ["Abstract", "Results"]
    assert paper.text == "Owls hear.\nHits rose by 12%."
    assert (paper.figures[0].label, paper.tables[0].rows) == ("Figure 1", [["A", "", "B"]])


@pytest.mark.parametrize(
    ("latex", "plain"),
    [(r"3.2\times 10^{-4}", "3.2×10⁻⁴"), (r"\lambda=\mathbf{0.5}", "λ=0.5"), (r"\frac{1}{2}", FORMULA)],
)
def test_maths_is_plain_or_marked_as_missing(latex, plain):
    assert plain_maths(latex) == plain


@pytest.mark.parametrize("page", [b"", b"<html>No HTML</html>", b'<article class="ltx_document"></article>'])
def test_a_page_without_the_paper_is_refused(page):
    with pytest.raises(UnreadablePaper):
        read_arxiv_html(page)
