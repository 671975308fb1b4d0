"""The rules that every claim meets first. They accept a claim, fail it for good, or leave it to a judge."""

from ..text import one_line, stems
from .edits import tidy
from .faults import Comparison
from .marks import drop_marks
from .models import Check, Context
from .naming import assumed_context
from .sameness import is_same, sentences_of, stand_in_authors
from .tokens import written_numbers

LONGEST_TEXT = 20_000  # characters of a claim or of its evidence: several pages
LONGEST_REWORDING = 3_000  # characters of a claim, or of the sentences it draws on, that are compared word by word
MOST_SENTENCES = 200
_ABBREVIATIONS = (" vs. ", " al. ", "e.g. ", "i.e. ", " cf. ", " approx. ", "U.S. ", " Fig. ", " Dr. ")
_SHARED_WORDS = 2  # with fewer, a sentence of the quote is not one that the claim draws on


def check_by_rules(text: str, quote: str, context: Context | None = None) -> Check:
    if max(len(text), len(quote)) > LONGEST_TEXT:
        return _unproven(f"the claim or its quote is longer than {LONGEST_TEXT:,} characters; check a shorter passage")
    text, quote = one_line(text), one_line(quote)
    if not text or not quote:
        return _unproven("the claim is empty" if quote else "it has no quote")
    if text in (quote, tidy(quote)) or _stands_between_stops(text, quote):
        return Check(verdict="supported", reason="it is the quote's own wording")
    if len(sentences_of(quote)) > MOST_SENTENCES:
        return _unproven(f"its quote has more than {MOST_SENTENCES} sentences; check it against a shorter passage")
    known = context or assumed_context(text, quote)
    invented = written_numbers(text) - written_numbers(quote) - {str(known.year)}
    if is_same(text, quote, known) and not (context and invented):
        return Check(verdict="supported", reason="it is the quote's own wording")
    # A name that is only assumed must stand exactly where "we" or "our" stood, so it is of no use to a rewording.
    names = [*stand_in_authors(known), *(context.methods if context else []), str(known.year)]
    source = drawn_on(text, quote)
    if max(len(text), len(source)) > LONGEST_REWORDING:
        return _unproven(f"it rewords more than {LONGEST_REWORDING:,} characters; check it sentence by sentence")
    if fault := next(Comparison(text, source, names, known).faults(), None):
        return fault
    if context and invented:  # in a run, not even the 19 of "COVID-19"
        return _unproven(f"the quote does not have the number {min(invented)}")
    return Check(verdict="not_enough_info", reason="it rewords its quote", needs_judge=True)


def _stands_between_stops(text: str, quote: str) -> bool:
    """Whole sentences, even where a formula or an abbreviation hides their bounds from the splitter."""
    before, found, after = quote.partition(text)
    opens = not before or (before.endswith((". ", "? ", "! ")) and not before.endswith(_ABBREVIATIONS))
    closes = text.endswith(".") and after[:1] in ("", " ") and not f"{text} ".endswith(_ABBREVIATIONS)
    return bool(found) and text[0].isupper() and opens and closes


def drawn_on(text: str, quote: str) -> str:
    """The sentences of the quote that the claim uses: a hedge or a "not" in another is no fault of the claim's."""
    wanted = set(stems(text))
    sentences = {sentence: set(stems(sentence)) for sentence in sentences_of(quote)}
    used: set[str] = set()
    for sentence in sorted(sentences, key=lambda sentence: -len(wanted & sentences[sentence])):
        shared = wanted & sentences[sentence]
        if not used or len(shared) >= _SHARED_WORDS or any(word[0].isdigit() for word in shared):
            used.add(sentence)
            wanted -= shared
    source = [sentence for sentence in sentences if sentence in used]
    # What the claim kept of the marks and the lead-in is compared too.
    if drop_marks(text) != text:
        return " ".join(source)
    keeps_opening = text.split()[:2] == source[0].split()[:2]
    return " ".join(map(drop_marks if keeps_opening else tidy, source))


def _unproven(reason: str) -> Check:
    return Check(verdict="not_enough_info", reason=reason)
