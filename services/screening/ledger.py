"""Every paper that was considered, with what was decided about it and why."""

import csv
import io
from collections.abc import Collection, Iterable
from typing import Literal

from pydantic import BaseModel

from ..sources.models import Paper
from ..spreadsheets import inert
from ..writing.models import Skipped
from .choosing import varied
from .scoring import summary_of

Verdict = Literal["include", "exclude"]
Ground = Literal["off_topic", "criteria", "limits", "retracted"]

# A paper that can be read in full is worth more than a slightly closer one that cannot.
_FULL_TEXT_BONUS = 0.1
_RUNNERS_UP = 200  # that may be read in place of a better paper which repeats another


class Assessment(BaseModel):
    score: float  # 0 to 1
    verdict: Verdict
    reason: str
    word_share: float = 0.0  # of the question's key words, in all the text that screening saw
    ground: Ground = "off_topic"  # for an exclusion; it means nothing otherwise
    by: Literal["rules", "model"] = "rules"
    unsure: bool = False  # a person should look; the verdict is only the better guess
    asked: bool = False  # it was put to the model, whether or not an answer came

    @property
    def decision(self) -> Literal["include", "exclude", "unsure"]:
        return "unsure" if self.unsure else self.verdict


class Candidate(BaseModel):
    paper: Paper
    round: int = 1
    assessment: Assessment | None = None
    chosen: bool = False  # to be read
    seed: bool = False  # named with --seed, so read unless dropped
    named: bool = False  # added by id or address, so fetched even in an offline run
    by_user: Literal["keep", "drop"] | None = None

    @property
    def relevant(self) -> bool:
        return self.assessment is not None and self.assessment.verdict == "include"

    @property
    def rank(self) -> float:
        return -(self.paper.relevance_score + _FULL_TEXT_BONUS * self.paper.may_have_full_text)

    @property
    def in_reserve(self) -> bool:
        return self.relevant and not self.chosen and self.by_user is None


class Ledger(BaseModel):
    candidates: list[Candidate] = []
    duplicates: list[Paper] = []
    unreadable: list[Skipped] = []  # the user's own files that never became candidates
    own_added: bool = False
    sent: list[str] = []  # the queries whose results are in, so that a resumed run neither repeats nor recounts one
    found: int = 0
    requests: int = 0  # answered ones, which count against the search budget

    def ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda candidate: (not candidate.chosen, candidate.rank))

    def chosen(self) -> list[Candidate]:
        return [candidate for candidate in self.ranked() if candidate.chosen]

    def choose(self, most: int) -> None:
        """The user's own papers, seeds and keeps, and `most` relevant ones that do not repeat each other."""
        for candidate in self.candidates:
            given = candidate.paper.own or candidate.seed
            candidate.chosen = candidate.by_user == "keep" if candidate.by_user else given
        self.choose_more(most, among=self.candidates)

    def choose_more(self, most: int, among: Iterable[Candidate]) -> None:
        found = sorted((c for c in among if c.in_reserve), key=lambda c: c.rank)[: most + _RUNNERS_UP]
        taken = [summary_of(candidate.paper) for candidate in self.chosen()]
        for place in varied([summary_of(c.paper) for c in found], [-c.rank for c in found], taken, most):
            found[place].chosen = True

    def apply(self, keep: Collection[str], drop: Collection[str]) -> None:
        for candidate in self.candidates:
            if candidate.paper.id in drop:
                candidate.chosen, candidate.by_user = False, "drop"
            elif candidate.paper.id in keep:
                candidate.chosen, candidate.by_user, candidate.paper.off_topic = True, "keep", False

    def as_csv(self) -> str:
        rows = [_row(c.paper, *_decision_of(c)) for c in self.ranked()]
        rows += [_row(paper, "duplicate", "The same study as another record.") for paper in self.duplicates]
        rows += [["", file.name, "", "", "", "user", "", "unreadable", file.reason] for file in self.unreadable]
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["id", "title", "authors", "year", "doi", "source", "score", "decision", "reason"])
        writer.writerows([inert(cell) for cell in row] for row in rows)
        return text.getvalue()


def _decision_of(candidate: Candidate) -> tuple[str, str]:
    reason = candidate.assessment.reason if candidate.assessment else "Not screened yet."
    if candidate.by_user:
        reason = f"{'Kept' if candidate.by_user == 'keep' else 'Dropped'} by the user. {reason}"
    elif candidate.in_reserve:
        reason = f"Relevant, but not among the best; raise --max-papers to read it. {reason}"
    return "include" if candidate.chosen else "exclude", reason


def _row(paper: Paper, decision: str, reason: str) -> list[str]:
    about = [paper.id, paper.title, "; ".join(paper.authors), str(paper.year or ""), paper.doi or "", paper.source]
    return [*about, "" if decision == "duplicate" else f"{paper.relevance_score:.2f}", decision, reason]
