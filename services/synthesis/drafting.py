"""The first draft. Its four parts are asked for at once, each from the claims that bear on it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from ..claims.models import Claim
from ..language.budget import in_batches, size_of
from ..language.models import LanguageModel, ModelFailed
from ..text import one_line
from .material import Material, Shown, papers_of
from .models import MOST_CITED, Draft, Role, Sentence
from .prompts import ANSWER, CONTRASTS, OPEN_MATTERS, PLACES, THEMES, Said
from .shortlisting import shortlist

MOST_THEMES = 5
MOST_LISTED = 3
MOST_CONFLICTS = 2
_CONTEXT_PER_THEME = 680  # tokens; the reply has a share of the context, and must not be cut off
_MOST_PLACED_AT_ONCE = 40
_LONGEST_TEXT = 600  # characters; beyond any role's words, so that a cut text always has a fault
_LONGEST_NAME = 60
_LONGEST_ALIAS = 12


class ToGroup(Shown):
    most_themes: int


class ToPlace(Shown):
    themes: dict[int, str]


class Drafter:
    def __init__(self, material: Material, model: LanguageModel, context: int, warn: Callable[[str], None]) -> None:
        self._material = material
        self._model = model
        self._context = context
        self._warn = warn
        self._frame = size_of(ToGroup(question=material.question, most_themes=MOST_THEMES))

    async def draft(self) -> Draft:
        """Raises ModelFailed if there are no themes. Any other part may be missing, with a warning."""
        ranked = self._material.ranked("finding", "method", "remark", "aim", "limit")
        room = max(step.room(self._context) for step in (THEMES, ANSWER, CONTRASTS)) - self._frame
        results = await shortlist(ranked, room, self._material, self._model, self._context)
        parts = asyncio.gather(
            self._optional("answer and conclusions", lambda: self._answer(results)),
            self._optional("agreements and conflicts", lambda: self._contrasts(results)),
            self._optional("problem, limits and gaps", self._open_matters),
        )
        try:
            draft = await self._themes(results)
        except BaseException:
            parts.cancel()
            await asyncio.gather(parts, return_exceptions=True)
            raise
        written = await parts
        for _, warning in written:
            if warning:
                self._warn(warning)
        draft.sentences += [sentence for sentences, _ in written for sentence in sentences]
        return draft

    async def _optional(
        self, part: str, writing: Callable[[], Awaitable[list[Sentence]]]
    ) -> tuple[list[Sentence], str | None]:
        try:
            return await writing(), None
        except ModelFailed as error:
            return [], f"The synthesis lacks its {part}, as the model failed to write them: {str(error).rstrip('.')}."

    def _shown(self, claims: Sequence[Claim], room: int) -> Shown:
        fitting = self._material.fitting(claims, room - self._frame)
        return Shown(question=self._material.question, papers=self._material.show(fitting))

    async def _themes(self, claims: list[Claim]) -> Draft:
        material, most = self._material, min(MOST_THEMES, self._context // _CONTEXT_PER_THEME)
        claims = material.fitting(claims, THEMES.room(self._context) - self._frame)
        shown = ToGroup(question=material.question, papers=material.show(claims), most_themes=most)
        reply = await THEMES.ask(self._model, self._context, shown)
        draft, papers = Draft(), {alias: paper for paper, alias in material.paper_aliases.items()}
        for number, theme in enumerate([theme for theme in reply.themes if one_line(theme.headline.text)][:most], 1):
            body = _sentences("headline", [theme.headline], number) + _sentences("point", theme.points, number)
            cited = list(dict.fromkeys(alias for line in body for alias in line.claims if alias in material.claims))
            name = one_line(theme.name)[:_LONGEST_TEXT].rstrip(".")
            draft.sentences += [Sentence(role="name", group=number, text=name, claims=cited), *body]
            draft.homes = {papers[alias]: number for alias in theme.papers if alias in papers} | draft.homes
        if not draft.sentences:
            raise ModelFailed("the model found no theme in the claims")
        await self._place(draft, seen=set(papers_of(claims)))
        return draft

    async def _place(self, draft: Draft, seen: set[str]) -> None:
        """Find a theme for each paper that the themes' prompt had no room for."""
        material = self._material
        names = {line.group: line.text[:_LONGEST_NAME] for line in draft.sentences if line.role == "name"}
        frame = ToPlace(question=material.question, themes=names)
        leading = [claims[0] for claims in material.ranked("finding", "method", "aim") if claims[0].paper not in seen]

        async def place(batch: list[Claim]) -> dict[str, int]:
            shown = frame.model_copy(update={"papers": material.show(batch)})
            papers = {material.paper_aliases[paper]: paper for paper in papers_of(batch)}
            try:
                reply = await PLACES.ask(self._model, self._context, shown)
            except ModelFailed as error:
                self._warn(f"Some papers were not sorted into themes: {str(error).rstrip('.')}.")
                return {}
            return {papers[it.paper]: it.theme for it in reply.places if it.paper in papers and it.theme in names}

        batches = in_batches(leading, material.size, PLACES.room(self._context) - size_of(frame), _MOST_PLACED_AT_ONCE)
        for homes in await asyncio.gather(*map(place, batches)):
            draft.homes |= homes

    async def _answer(self, claims: list[Claim]) -> list[Sentence]:
        reply = await ANSWER.ask(self._model, self._context, self._shown(claims, ANSWER.room(self._context)))
        return _sentences("answer", [reply.answer]) + _sentences("conclusion", reply.conclusions)

    async def _contrasts(self, claims: list[Claim]) -> list[Sentence]:
        reply = await CONTRASTS.ask(self._model, self._context, self._shown(claims, CONTRASTS.room(self._context)))
        sentences = _sentences("agreement", reply.agreements)
        for number, conflict in enumerate(reply.conflicts[:MOST_CONFLICTS], 1):
            one, other = conflict.one_side, conflict.other_side
            both = [*one.ids[: MOST_CITED // 2], *other.ids[: MOST_CITED // 2]]
            sentences += _sentences("conflict", [Said(ids=both, text=conflict.headline)], number)
            sentences += _sentences("side", [one, other], number)
        return sentences

    async def _open_matters(self) -> list[Sentence]:
        ranked = self._material.ranked("limit", "future_work", "aim", "remark", "finding")
        room = OPEN_MATTERS.room(self._context)
        claims = await shortlist(ranked, room - self._frame, self._material, self._model, self._context)
        reply = await OPEN_MATTERS.ask(self._model, self._context, self._shown(claims, room))
        problem = _sentences("problem", [reply.problem])
        return problem + _sentences("limit", reply.limits) + _sentences("gap", reply.gaps)


def sentence_of(role: Role, said: Said, group: int) -> Sentence:
    aliases = dict.fromkeys(one_line(alias).lower()[:_LONGEST_ALIAS] for alias in said.ids)
    return Sentence(role=role, group=group, text=one_line(said.text)[:_LONGEST_TEXT], claims=[*aliases][:MOST_CITED])


def _sentences(role: Role, said: Sequence[Said | None], group: int = 0) -> list[Sentence]:
    return [sentence_of(role, it, group) for it in said if it and one_line(it.text)][:MOST_LISTED]
