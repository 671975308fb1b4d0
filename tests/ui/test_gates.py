import shlex
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from litdeck.services.errors import BadInput
from litdeck.tests.reviewing import sample
from litdeck.ui.console import open_console
from litdeck.ui.gates import GateView, Item, parse_command
from litdeck.ui.papers_gate import addition


def view():
    items = [Item(id=name, headline=f"[bold]{name}[/bold] :smile:", proposed=name != "d") for name in "abcd"]
    return GateView("papers", "Papers", items)


def test_later_commands_undo_earlier_ones():
    gate = view()
    for answer in ("Drop 1-2", "keep 2, 4"):
        gate.change(parse_command(answer))
    assert (gate.decision().drop, gate.decision().keep) == (["a"], ["b", "d"])


@pytest.mark.parametrize("answer", ["drop 1-4", "drop 0", "drop 3-2", "keep 5", "drop", "drop one", "sure?"])
def test_a_command_that_cannot_be_followed_changes_nothing(answer):
    gate = view()
    with pytest.raises(BadInput):
        gate.change(parse_command(answer))
    assert (gate.decision().drop, gate.decision().keep) == ([], [])


@given(st.text() | st.from_regex(r"(drop|keep)[ ,0-9-]*", fullmatch=True))
def test_any_answer_is_a_command_or_a_clear_refusal(answer):
    try:
        command = parse_command(answer)
    except BadInput:
        return
    assert bool(command.spans) == (command.verb in ("drop", "keep"))


def test_a_title_is_never_read_as_markup(capsys):
    view().show(open_console())
    assert "[bold]a[/bold] :smile:" in capsys.readouterr().out


def test_an_alternative_is_listed_and_swapped_in(capsys):
    other = Item(id="x", headline="The runner-up")
    items = [Item(id=name, headline=name, alternatives=[other] * (name != "c")) for name in "abc"]
    gate = GateView("findings", "Claims", items)
    gate.change(parse_command("alt 2"))
    gate.show(open_console())
    assert "The runner-up" in capsys.readouterr().out
    for answer in ("drop 3", "swap 2 b"):
        gate.change(parse_command(answer))
    for answer in ("swap 1 b", "swap 2 c", "alt 3", "alt 9"):
        with pytest.raises(BadInput):
            gate.change(parse_command(answer))
    assert (gate.decision().drop, gate.decision().keep) == (["b", "c"], ["x"])
    gate.change(parse_command("swap 2 a"))
    assert (gate.decision().drop, gate.decision().keep) == (["c"], [])


def test_a_request_keeps_its_words_as_they_were_typed():
    search, add, edit = map(parse_command, ["Search again for CBT  apps", "add ~/My Paper.pdf", "edit 2 It is NOT so."])
    assert [(it.verb, it.text) for it in (search, add)] == [("search", "CBT  apps"), ("add", "~/My Paper.pdf")]
    assert GateView("findings", "", [Item(id=name, headline="") for name in "ab"]).wording(edit) == {
        "b": "It is NOT so."
    }
    with pytest.raises(BadInput, match="findings gate"):
        view().wording(edit)


def test_add_takes_identifiers_and_paths_as_a_terminal_gives_them(bench, tmp_path):
    bench.start()
    path = shutil.copy(sample("drought"), tmp_path / "Roe's paper.pdf")
    spellings = [str(path), shlex.quote(str(path)), f'"{path}"']
    assert [addition(text, bench.folder)[1][0].id for text in spellings] == [
        "Roe_s_paper",
        "Roe_s_paper_2",
        "Roe_s_paper_3",
    ]
    assert addition("https://doi.org/10.1000/X, 1706.03762", bench.folder) == (["10.1000/x", "1706.03762"], [])
    (tmp_path / "notes.docx").write_text("")
    for text, cause in {"missing.pdf": "no such file", str(tmp_path / "notes.docx"): "^notes.docx is not a"}.items():
        with pytest.raises(BadInput, match=cause):
            addition(text, bench.folder)
