"""Drawing claims from each paper, and checking them."""

from ..caching.store import Cache
from ..checking.edits import tidy
from ..checking.judge import Judge
from ..checking.models import CheckedClaims
from ..checking.verification import check_claims
from ..claims.candidates import PaperEvidence
from ..claims.drawing import extract_claims, gather_evidence, runners_up
from ..claims.models import Claim, Extras, PaperClaims, Profile
from ..claims.wording import word_claims
from ..language.models import ModelFailed
from ..sources.models import Paper
from ..steering.standing import selection_of
from ..text import counted
from ..workers import WorkerLost
from .across import relations_of
from .judging import judge_for
from .per_paper import per_paper
from .run import WORK_SECONDS, Run

_MOST_NAMED = 10  # papers whose fallback gets a warning of its own


def _paper(run: Run, paper: str) -> Paper:
    return per_paper(run).paper(paper)


class Claiming:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._folder = run.folder
        self._settled = 0
        self._fallen_back = 0

    def papers(self) -> list[str]:
        return [paper.id for paper in self._folder.research.load().papers]

    async def relate(self) -> None:
        """Find the methods' names and what the papers say of each other, which takes all of them at once."""
        self._settled = 0
        if self._folder.relations.exists():
            return
        try:
            self._folder.relations.save(await relations_of(self._run, self._folder.research.load().papers))
        except WorkerLost as error:
            self._run.warn(f"What the papers say of each other could not be looked for: {error}.")

    def drafted_by(self, paper: str) -> str:
        draft = self._folder.draft(paper)
        return draft.load().written_by if draft.exists() else "nobody"

    async def _evidence(self, paper: str) -> PaperEvidence:
        record, stored, workers = _paper(self._run, paper), self._folder.document(paper), self._run.workers
        understanding, embedding = self._folder.understanding.load(), await self._run.embedding()

        async def gather() -> bytes:
            task = record, stored.load(), understanding, embedding, self._folder.index
            return (await workers.run(WORK_SECONDS, gather_evidence, *task)).model_dump_json().encode()

        async with workers.turn():
            inputs = record, stored.path, understanding, embedding.name if embedding else None
            found = await Cache(self._run.settings.cache_dir, "evidence").remembered(gather, *inputs)
        return PaperEvidence.model_validate_json(found)

    async def extract(self, paper: str) -> None:
        try:
            evidence = await self._evidence(paper)
        except WorkerLost as error:
            self._run.warn(f"No claims could be drawn from “{_paper(self._run, paper).title}”: {error}.")
            evidence = PaperEvidence(paper=paper, title="", question="")
        self._save(extract_claims(evidence, self._folder.relations.load().names.get(paper)), evidence)

    async def word(self, paper: str) -> str | None:
        """Have the model write the paper's claims; return the reason if it could not."""
        if self._run.model is None:
            return "no model is set"
        try:
            async with per_paper(self._run).wording:
                evidence = await self._evidence(paper)
                own_judge = self._run.settings.judge == "model"
                self._save(await word_claims(evidence, self._run.model, own_judge=own_judge), evidence)
        except (ModelFailed, WorkerLost) as error:
            return str(error)
        return None

    def _save(self, draft: PaperClaims, evidence: PaperEvidence) -> None:
        relations = self._folder.relations.load()
        extras = Extras(
            alternatives=runners_up(evidence, draft.claims, relations.names.get(draft.paper)),
            remarks=per_paper(self._run).remarks_by(draft.paper),
            profile=evidence.profile,
        )
        self._folder.drafted_extras(draft.paper).save(extras)
        self._folder.checked(draft.paper).path.unlink(missing_ok=True)  # it was the verdict on another draft
        self._folder.draft(draft.paper).save(draft)

    def note_fallback(self, paper: str, why: str) -> None:
        self._fallen_back += 1
        whose = f"“{_paper(self._run, paper).title}”" if self._fallen_back <= _MOST_NAMED else "further papers"
        self._run.warn(f"The claims of {whose} were extracted, not worded by the model: {why.rstrip('.')}.")

    def settle(self) -> None:
        self._settled += 1
        self._run.progress(done=self._settled, total=len(self._folder.research.load().papers))

    def collect(self) -> int:
        """Write claims.json; return how many claims passed, whatever the user has dropped since."""
        checked = [self._folder.checked(paper).load() for paper in self.papers()]
        extras = [self._folder.extras(paper).load() for paper in self.papers()]
        selection = selection_of(self._folder)
        claims = selection.proposed if any(result.passed for result in checked) else []
        self._folder.claims.save(selection.claims() + selection.remarks() if claims else [])
        dropped = sum(len(result.dropped) for result in checked) - sum(extra.replaced for extra in extras)
        if self._fallen_back > _MOST_NAMED:
            extracted = sum(self.drafted_by(paper) == "extraction" for paper in self.papers())
            self._run.warn(
                f"In all, the claims of {counted(extracted, 'paper')} were extracted, not worded by the model."
            )
        self._run.progress(f"{counted(len(claims), 'claim')} passed the check, {dropped} did not")
        return len(claims)


async def check_paper(run: Run, paper: str) -> tuple[int, int]:
    """How many of the paper's drafted claims passed as they were worded, and how many did not."""
    stored, shared = run.folder.checked(paper), per_paper(run)
    async with shared.judging if judge_for(run) else shared.checking:
        if not stored.exists():
            stored.save(await _check_drafts(run, paper))
        await _renew_remarks(run, paper)
    return len(stored.load().passed) - run.folder.extras(paper).load().replaced, len(stored.load().dropped)


async def _renew_remarks(run: Run, paper: str) -> None:
    """With other papers in the run, a paper that was read before speaks of other ones."""
    folder, relations = run.folder, run.folder.relations.load()
    drafted, remarks = folder.drafted_extras(paper).load(), per_paper(run).remarks_by(paper)
    if drafted.remarks != remarks:
        document, name = folder.document(paper).load(), relations.names.get(paper)
        passed = (await check_claims(remarks, _paper(run, paper), document, None, name)).passed
        folder.extras(paper).save(folder.extras(paper).load().model_copy(update={"remarks": passed}))
        folder.drafted_extras(paper).save(drafted.model_copy(update={"remarks": remarks}))


async def _check_drafts(run: Run, paper: str) -> CheckedClaims:
    """Also saves the extras that pass."""
    folder, record = run.folder, _paper(run, paper)
    document, name = folder.document(paper).load(), folder.relations.load().names.get(paper)

    async def check(claims: list[Claim], judge: Judge | None = None) -> CheckedClaims:
        """Where a wording fails, the paper's own sentence is tried in its place."""
        first = await check_claims(claims, record, document, judge, name)
        plain = [
            fault.claim.model_copy(update={"text": tidy(fault.claim.quote), "written_by": "extraction"})
            for fault in first.dropped
        ]
        second = await check_claims(plain, record, document, None, name) if plain else CheckedClaims()
        passed = {claim.id: claim for claim in first.passed + second.passed}
        return CheckedClaims(
            passed=[passed[claim.id] for claim in claims if claim.id in passed],
            dropped=[f for f in first.dropped if f.claim.written_by == "model" or f.claim.id not in passed],
        )

    drafted, extras = folder.draft(paper).load().claims, folder.drafted_extras(paper).load()
    result = await check(drafted, judge_for(run))
    profile = extras.profile or Profile(paper=paper)
    details = {field: detail for field, detail in (("design", profile.design), ("data", profile.data)) if detail}
    sound = {claim.id for claim in (await check([detail.source for detail in details.values()])).passed}
    unsound = {field: None for field, detail in details.items() if detail.source.id not in sound}
    folder.extras(paper).save(
        Extras(
            alternatives=(await check(extras.alternatives)).passed,
            remarks=(await check(extras.remarks)).passed,
            profile=profile.model_copy(update={"method_name": name, **unsound}),
            replaced=len(result.passed) + len(result.dropped) - len(drafted),
        )
    )
    return result
