from litdeck.services.editing.drafting import first_draft
from litdeck.services.editing.edits import Feedback
from litdeck.services.editing.models import Wishes
from litdeck.services.editing.store import GateFiles
from litdeck.services.runs.folder import RunFolder
from litdeck.services.runs.models import Research
from litdeck.tests.services.deck.reviews import review
from litdeck.ui.console import open_console
from litdeck.ui.outline_gate import OutlineGate


async def test_looking_stays_in_the_terminal_and_a_change_goes_to_the_agents(tmp_path, capsys):
    folder, draft = RunFolder(tmp_path), first_draft(review(), Wishes(slides=12))
    number, slide = next((n, slide) for n, slide in enumerate(draft.outline.slides, 1) if slide.choices.titles)
    slide.choices.titles[0].text = "[bold]Choice[/bold]"
    GateFiles(folder).draft.save(draft)
    folder.research.save(Research(research_question="?", papers=review().papers))
    answers = iter([f"show {number}", "show 99", "themes", "help", "Drop 2\n", "\n"])

    async def ask(gate, hint):
        return next(answers)

    gate = OutlineGate(open_console(), ask)
    change, approval = await gate.decide(folder), await gate.decide(folder)

    assert (change.edits, change.again) == ([Feedback(text="Drop 2")], True)
    assert (approval.edits, approval.again) == ([], False)
    shown = capsys.readouterr().out
    assert all(it in shown for it in ("a  [bold]Choice[/bold]", "run from 1 to", draft.themes[0].name, "more on X"))
    assert shown.count("The outline.") == 1
