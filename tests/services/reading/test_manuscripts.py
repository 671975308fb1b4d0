import pytest
from reportlab.graphics import renderPDF
from reportlab.pdfgen.canvas import Canvas

from litdeck.services.reading.reader import read_paper
from litdeck.tests.services.reading import papers


@pytest.mark.parametrize("labelled", [False, True])
def test_legends_on_a_short_numbered_page_get_the_pictures_that_follow(tmp_path, labelled):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    text = [papers.paragraph_text(number)[:85] for number in range(60)]
    legends = [f"Figure {number}. {papers.CAPTION}" for number in (1, 2)]
    for page, lines in enumerate([text[:20], text[20:40], text[40:], legends]):
        for row, line in enumerate(lines):
            canvas.drawRightString(40, 700 - 27 * row, str(page * 20 + row + 1))
            canvas.drawString(60, 700 - 27 * row, line)
        canvas.showPage()
    for number in (1, 2):
        if labelled:
            canvas.drawString(60, 290, f"Figure {number}")
        canvas.rect(60, 310, 400, 200 + 50 * number, fill=1)
        renderPDF.draw(papers.chart(200), canvas, 80, 330)
        canvas.showPage()
    canvas.save()
    figures = read_paper(tmp_path / "a.pdf", tmp_path).figures
    assert [(figure.caption, figure.page) for figure in figures] == list(zip(legends, (5, 6), strict=True))
    assert figures[0].height < figures[1].height
