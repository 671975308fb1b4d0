import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from litdeck.services.text import one_line
from litdeck.services.writing.blocks import Bullets, Code, Heading, Link, Notice, Paragraph, Strong, Table
from litdeck.services.writing.markdown import to_markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_[]()<>|~#&;!-+=.:@$ \na1", "**", "<b>", "&amp;", "1. ", "---", "[a](b)", "<1@b.c>", "<!--", "```"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)


def parsed(block):
    """The tags that a reader's Markdown parser opens, and the inline pieces that it finds in them."""
    tokens = PARSER.parse(to_markdown([block]))
    inline = [(child.type, child.content) for token in tokens for child in token.children or []]
    return [token.tag for token in tokens if token.nesting == 1], inline


@pytest.mark.parametrize(
    ("make", "tags"),
    [
        (lambda text: Paragraph([text]), ["p"]),
        (lambda text: Paragraph(list(text)), ["p"]),
        (lambda text: Heading(2, text), ["h2"]),
        (lambda text: Notice([text]), ["blockquote", "p"]),
        (lambda text: Bullets([[text]]), ["ul", "li", "p"]),
        (lambda text: Table([""], [[[text]]]), ["table", "thead", "tr", "th", "tbody", "tr", "td"]),
    ],
)
@given(text=awkward)
def test_any_text_comes_back_as_the_same_text(make, tags, text):
    assert parsed(make(text)) == (tags, [("text", one_line(text))])


@given(awkward)
def test_a_query_in_a_table_comes_back_as_sent(query):
    assert parsed(Table([""], [[[Code(query)]]]))[1] == [("code_inline", one_line(query))]


@given(awkward)
def test_bold_text_stays_text(text):
    pieces = [piece for piece in parsed(Paragraph([Strong(text), ": x"]))[1] if piece != ("text", "")]
    assert pieces == [("strong_open", ""), ("text", one_line(text)), ("strong_close", ""), ("text", ": x")]


def test_ordinary_prose_is_left_alone():
    prose = "R&D costs fell (p < 0.05, n > 30, p<0.01) by 4.5% - see top_k #3!"
    assert to_markdown([Paragraph([prose])]) == prose + "\n"


def test_only_web_addresses_become_links():
    assert to_markdown([Paragraph([Link("https://example.org/a <b>")])]) == "<https://example.org/a%20%3Cb%3E>\n"
    assert parsed(Paragraph([Link("file:notes.pdf")]))[1] == [("text", "file:notes.pdf")]
