import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfbase.pdfmetrics import stringWidth

from litdeck.services.deck.measuring import ems, line_count, widest_line
from litdeck.services.deck.typesetting import highlighted, plain


@pytest.mark.parametrize(("bold", "face"), [(False, "Helvetica"), (True, "Helvetica-Bold")])
def test_widths_are_those_of_helvetica_which_arial_shares(bold, face):
    text = "Wide MMM, thin iii: 12.5% (café) “quoted”"
    assert ems(text, bold) == pytest.approx(stringWidth(text, face, 1), rel=0.002)


def test_lines_break_at_spaces_between_ideographs_and_inside_words_that_are_too_wide():
    assert line_count(plain("0000 0000 0000", 10), 40) == 3
    assert line_count(plain("屋" * 25, 10), 100) == 3
    assert line_count(plain("0" * 50, 10), 100) == 3


@given(st.text("iW 屋α", max_size=200), st.integers(30, 900))
def test_the_lines_have_room_for_the_letters(text, width):
    letters = widest_line([plain(text.replace(" ", ""), 18)])
    assert line_count(plain(text, 18), width) * width >= letters - 1e-6


@given(st.text("ab 019.,%[]()-°C", max_size=80))
def test_highlighting_changes_no_text(text):
    assert "".join(run.text for run in highlighted(text)) == text


def test_only_quantities_are_highlighted():
    text = "In 2019, GPT-4 and NDCG@10 rose by 12.5% on 41 of 1,049 tasks [3, 7], or 2–3 °C (Table 2) on Atari 2600."
    assert [run.text for run in highlighted(text) if run.bold] == ["12.5%", "41", "1,049", "2–3 °C"]
