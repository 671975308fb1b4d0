"""Drawing claims from each paper, and checking them."""

from ..checking.judge import ModelJudge
from ..checking.verification import check_claims
from ..claims.candidates import PaperEvidence
from ..claims.drawing import extract_claims, gather_evidence
from ..claims.models import Claim, PaperClaims
from ..claims.wording import word_claims
from ..language.models import ModelFailed
from ..sources.models import Paper
from ..text import counted
from ..workers import WorkerLost
from .run import WORK_SECONDS, Run


def _paper(run: Run, paper: str) -> Paper:
    return next(record for record in run.folder.research.load().papers if record.id == paper)


class Claiming:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._folder = run.folder
        self._settled = 0

    def papers(self) -> list[str]:
        return [paper.id for paper in self._folder.research.load().papers]

    def drafted_by(self, paper: str) -> str:
        draft = self._folder.draft(paper)
        return draft.load().written_by if draft.exists() else "nobody"

    async def _evidence(self, paper: str) -> PaperEvidence:
        record, document = _paper(self._run, paper), self._folder.document(paper).load()
        understanding, embedding = self._folder.understanding.load(), await self._run.embedding()
        return await self._run.workers.run(
            WORK_SECONDS, gather_evidence, record, document, understanding, embedding, self._folder.index
        )

    async def extract(self, paper: str) -> None:
        try:
            draft = extract_claims(await self._evidence(paper))
        except WorkerLost as error:
            self._run.warn(f"No claims could be drawn from “{_paper(self._run, paper).title}”: {error}.")
            draft = PaperClaims(paper=paper)
        self._save(draft)

    async def word(self, paper: str) -> str | None:
        """Have the model write the paper's claims; return the reason if it could not."""
        if self._run.model is None:
            return "no model is set"
        try:
            self._save(await word_claims(await self._evidence(paper), self._run.model))
        except (ModelFailed, WorkerLost) as error:
            return str(error)
        return None

    def _save(self, draft: PaperClaims) -> None:
        self._folder.checked(draft.paper).path.unlink(missing_ok=True)  # it was the verdict on another draft
        self._folder.draft(draft.paper).save(draft)

    def note_fallback(self, paper: str, why: str) -> None:
        title = _paper(self._run, paper).title
        self._run.warn(f"The claims of “{title}” were extracted, not worded by the model: {why.rstrip('.')}.")

    def settle(self) -> None:
        self._settled += 1
        self._run.progress(done=self._settled, total=len(self._folder.research.load().papers))

    def collect(self) -> int:
        """Write claims.json; return how many claims it holds."""
        checked = [self._folder.checked(paper).load() for paper in self.papers()]
        claims = [claim for result in checked for claim in result.passed]
        self._folder.claims.save(claims)
        dropped = sum(len(result.dropped) for result in checked)
        self._run.progress(f"{counted(len(claims), 'claim')} passed the check, {dropped} did not")
        return len(claims)


async def check_paper(run: Run, paper: str) -> tuple[int, int]:
    """How many of the paper's drafted claims passed, and how many did not."""
    stored = run.folder.checked(paper)
    if not stored.exists():
        drafted: list[Claim] = run.folder.draft(paper).load().claims
        judge = ModelJudge(run.model) if run.model else None
        stored.save(await check_claims(drafted, _paper(run, paper), run.folder.document(paper).load(), judge))
    return len(stored.load().passed), len(stored.load().dropped)
