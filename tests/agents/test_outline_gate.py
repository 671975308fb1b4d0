"""Edits at the outline gate, through the real agents."""

import hashlib

import pytest
from pptx import Presentation

from litdeck.services.editing import edits as e
from litdeck.services.editing.store import GateFiles, current_draft
from litdeck.services.errors import WaitingAtGate
from litdeck.services.runs.models import Decision
from litdeck.services.text import squeezed
from litdeck.tests.reviewing import ON_TOPIC, ScriptedUser, message_types, plans_chosen, slide_texts
from litdeck.tests.standins.model_server import ModelServer
from litdeck.tests.standins.synthesist import synthesist

INVENTED = "Trees cooled every street by 87.5 °C"
REWORDED = "On summer afternoons, streets with over 40% canopy cover stayed 1.9 °C cooler than bare streets."


class Editor(ScriptedUser):
    """Each turn is words, or a function from the draft to edits. After the last it approves, or leaves."""

    def __init__(self, *turns, leaves=False, again=True):
        super().__init__()
        self.turns, self.leaves, self.again, self.drafts = list(turns), leaves, again, []

    async def decide(self, gate, folder):
        if gate != "outline":
            return Decision(gate=gate)
        self.drafts.append(current_draft(folder))
        if not self.turns:
            if self.leaves:
                raise WaitingAtGate("Later.")
            return Decision(gate=gate)
        turn = self.turns.pop(0)
        edits = [e.Feedback(text=turn)] if isinstance(turn, str) else turn(self.drafts[-1])
        return Decision(gate=gate, edits=edits, again=self.again)

    def replies(self, kind):
        return [reply.text for draft in self.drafts for reply in draft.replies if reply.kind == kind]


def findings(draft):
    return [(number, slide) for number, slide in enumerate(draft.outline.slides, 1) if slide.kind == "finding"]


def drawn(folder, key):
    """The slide as outlined, its text in final.pptx, and the slide there."""
    place = [slide.key for slide in folder.outline.load().slides].index(key)
    return folder.outline.load().slides[place], slide_texts(folder)[place], Presentation(folder.pptx).slides[place]


async def test_each_kind_of_edit_shows_in_the_deck_and_the_report(bench):
    was = {}

    def edit_slides(draft):
        (one, own), (two, swapped), (three, backed), (four, dropped), (five, moved), *_ = findings(draft)
        was.update(own=own, swapped=swapped, backed=backed, dropped=dropped, moved=moved)
        was["picture"] = next(it for it in own.choices.visuals if it.type == "picture")
        return [
            e.Write(slide=one, part="title", text=INVENTED),
            e.Swap(slide=one, part="figure", choice=own.choices.visuals.index(was["picture"]) + 1),
            e.Write(slide=one, part="notes", text="Pause for effect."),
            e.Swap(slide=two, part="title", choice=1),
            e.Swap(slide=two, part="sentence", choice=2),
            e.Write(slide=three, part="title", text=backed.choices.points[0].text),
            e.Write(slide=three, part="sentence", text="I doubt it."),
            e.Drop(slides=[four]),
            e.Move(slide=five, place="after", other=1),
        ]

    def regroup(draft):
        was["paper"] = draft.themes[0].papers[0]
        return [e.AddTheme(name="Odd ones"), e.MovePaper(paper=was["paper"], theme="Odd ones")]

    user = Editor(edit_slides, "theme 2 Seen from above", regroup, "takeaway Plant and water", "shorter", "undo")
    folder = await bench.review(papers=ON_TOPIC, user=user)

    assert user.replies("refused") == []
    slide, text, page = drawn(folder, was["own"].key)
    assert INVENTED in " ".join(text.split())
    assert slide.title_by_user
    assert "p. " not in slide.source
    assert "Pause for effect." in page.notes_slide.notes_text_frame.text
    pictures = [shape.image.sha1 for shape in page.shapes if hasattr(shape, "image")]
    assert pictures == [hashlib.sha1((folder.path / was["picture"].image).read_bytes()).hexdigest()]
    slide, text, _ = drawn(folder, was["swapped"].key)
    choices = was["swapped"].choices
    assert all(squeezed(it.text) in squeezed(text) for it in (choices.titles[0], choices.points[1]))
    slide, text, _ = drawn(folder, was["backed"].key)
    assert not slide.title_by_user
    assert was["backed"].choices.points[0].source in slide.source
    assert "I doubt it." in text
    assert [(p.by_user, p.quoted, p.source, p.claim) for p in slide.points[:1]] == [(True, False, "", None)]
    assert len(user.replies("supported")) == 1
    assert any("87.5" in reply for reply in user.replies("own_words"))
    keys = [slide.key for slide in folder.outline.load().slides]
    assert (keys[1], was["dropped"].key in keys) == (was["moved"].key, False)
    assert len(user.drafts[-2].outline.slides) < len(user.drafts[-1].outline.slides)
    for words in ("Seen from above", "Odd ones", "Plant and water"):
        assert words in " ".join(slide_texts(folder))
        assert words in folder.report.read_text()
    assert folder.review.load().themes[-1].papers == [was["paper"]]
    assert message_types(folder).count("check_edits") == 2


async def test_a_model_reads_feedback_and_judges_once_however_the_run_is_resumed(bench):
    def reply(request):
        if request.schema != "OutlineEdits":
            return synthesist(request)
        if "nonsense" in request.material["feedback"]:
            return {"edits": [{"type": "drop", "slides": [99]}]}
        slide = next(slide for slide in request.material["slides"] if slide["kind"] == "finding")
        write = {"type": "write", "slide": slide["number"], "part": "title", "text": slide["title"]}
        return {"edits": [write, {"type": "name_theme", "theme": 1, "name": "Daytime relief"}]}

    with ModelServer(reply) as server:
        bench.set(model="openai/m", model_url=server.url)
        first = Editor("tighten the first finding", "do some nonsense", f"takeaway {REWORDED}", leaves=True)
        with pytest.raises(WaitingAtGate):
            await bench.review(user=first)
        asked = len(server.requests)
        GateFiles(bench.folder).draft.path.unlink()  # so every decision is replayed
        second = Editor()
        folder = await bench.resume(second)

    assert [request.schema for request in server.requests].count("OutlineEdits") == 1 + 3  # nonsense is tried thrice
    assert server.requests[-1].material["items"][0]["claim"] == REWORDED
    assert len(server.requests) == asked
    assert second.drafts == first.drafts[-1:]
    assert REWORDED in first.replies("supported")[-1]
    assert ["model could not be used" in it and "more on X" in it for it in first.replies("refused")] == [True]
    assert folder.review.load().synthesis.themes[0].name == "Daytime relief"
    assert "Daytime relief" in " ".join(slide_texts(folder))
    assert "Daytime relief" in folder.report.read_text()


async def test_neither_a_crash_after_a_decision_nor_an_approval_with_a_bad_edit_loses_anything(bench):
    with pytest.raises(WaitingAtGate):
        await bench.review(user=(first := Editor(leaves=True)))
    folder = bench.folder
    folder.decisions.save([*folder.decisions.load(), Decision(gate="outline", drop=["2"], again=True)])
    second = Editor(lambda _: [e.Drop(slides=[99]), e.SetTakeaway(text="Plant and water")], again=False)
    folder = await bench.resume(second)
    assert len(second.drafts[0].outline.slides) == len(first.drafts[0].outline.slides) - 1
    assert ["no slide 99" in reply for reply in second.replies("refused")] == [True]
    assert "Plant and water" in " ".join(slide_texts(folder))


async def test_without_the_plan_that_has_edits_checked_even_a_papers_words_count_as_the_users(bench):
    def write(draft):
        number, slide = findings(draft)[0]
        return [e.Write(slide=number, part="sentence", text=slide.choices.points[0].text)]

    bench.edit_plan("outliner", ": Unchecked > 0", ": Unchecked > 99")
    folder = await bench.review(user=Editor(write, again=False))
    assert "check_edits" not in message_types(folder)
    assert "nothing_to_check" in plans_chosen(folder)
    assert any(point.by_user for slide in folder.outline.load().slides for point in slide.points)
    assert any("your own words" in warning for warning in folder.manifest.load().warnings)
