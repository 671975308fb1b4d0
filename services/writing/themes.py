"""Groups whole papers by the words that they use."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..questions.models import Understanding
from ..sources.models import Paper
from ..text import stems
from .models import Theme
from .theme_names import Namer

ALL_PAPERS = "All papers"
OTHER_PAPERS = "Other papers"

FEWEST_TO_GROUP = 4
MOST_GROUPS = 12
MOST_CLUSTERED = 300  # papers, spread over the years; each further one joins the nearest group whose name it uses
_MOST_TRIES = 5 * MOST_GROUPS
_MOST_TERMS = 10_000


def group_papers(papers: list[Paper], texts: Mapping[str, str], understanding: Understanding) -> list[Theme]:
    """Each paper is in one group, oldest first. Papers that share no name with others come last, together."""
    papers = sorted(papers, key=lambda paper: (paper.year or math.inf, paper.id))
    if len(papers) < FEWEST_TO_GROUP:
        return [Theme(name=ALL_PAPERS, papers=[paper.id for paper in papers])] if papers else []

    def body(paper: Paper) -> str:
        return f"{paper.title}. {texts.get(paper.id) or paper.abstract}"

    count = min(len(papers), MOST_CLUSTERED)
    sample = [papers[place * len(papers) // count] for place in range(count)]
    bodies = list(map(body, sample))
    namer, weights = Namer(sample, bodies, understanding), _Weights(bodies)
    groups = _groups(weights.rows, namer)
    theme_of = {sample[member].id: name for name, group in groups.items() for member in group}
    centres = np.array([_unit(weights.rows[group].sum(axis=0)) for group in groups.values()])
    for paper in papers:
        if paper.id not in theme_of:
            text = body(paper)
            nearest = list(groups)[int(np.argmax(centres @ weights.row(_terms(text))))]
            fits = nearest in (ALL_PAPERS, OTHER_PAPERS) or _uses(text, nearest)
            theme_of[paper.id] = nearest if fits else OTHER_PAPERS
    taken = [name for name in groups if name not in (ALL_PAPERS, OTHER_PAPERS)]
    return [
        Theme(
            name=name,
            papers=[paper.id for paper in papers if theme_of[paper.id] == name],
            other_names=namer.offers(groups[name], taken) if name in groups else [],
        )
        for name in dict.fromkeys([*groups, *theme_of.values()])
    ]


def _uses(text: str, phrase: str) -> bool:
    return f" {' '.join(stems(phrase))} " in f" {' '.join(stems(text))} "


def _groups(vectors: NDArray[np.float32], namer: Namer) -> dict[str, list[int]]:
    named = _named_groups(vectors, namer)
    placed = {member for group in named.values() for member in group}
    rest = [member for member in range(len(vectors)) if member not in placed]
    if 0 < len(named) < MOST_GROUPS and len(rest) > 1 and (name := namer.name(rest, list(named), leftovers=True)):
        named[name], rest = rest, []
    groups = dict(sorted(named.items(), key=lambda item: item[1]))
    return groups | {OTHER_PAPERS if named else ALL_PAPERS: rest} if rest else groups


def _named_groups(vectors: NDArray[np.float32], namer: Namer) -> dict[str, list[int]]:
    """A group that no phrase describes is divided again or, if too small for that, loses its odd one out."""
    named: dict[str, list[int]] = {}
    waiting = _clusters(vectors)
    for _ in range(_MOST_TRIES):
        if not waiting or len(named) == MOST_GROUPS:
            break
        group = waiting.pop(0)
        if 1 < len(group) < len(vectors) and (name := namer.name(group, taken=list(named))):
            named[name] = group
        elif len(group) >= FEWEST_TO_GROUP and len(parts := _clusters(vectors[group])) > 1:
            waiting += [[group[member] for member in part] for part in parts]
        elif len(group) == FEWEST_TO_GROUP - 1:
            odd = group[int(np.argmin(vectors[group] @ vectors[group].sum(axis=0)))]
            waiting.append([member for member in group if member != odd])
    return named


def _terms(body: str) -> Counter[str]:
    return Counter(term for term in stems(body) if len(term) > 1 and term[0].isalpha())


def _unit(vector: NDArray[np.float32]) -> NDArray[np.float32]:
    return vector / (np.linalg.norm(vector) or 1)


class _Weights:
    """TF-IDF, a unit row per paper. Words that one paper alone uses link it to none, and are left out."""

    def __init__(self, bodies: Sequence[str]) -> None:
        counts = list(map(_terms, bodies))
        spread = Counter(term for count in counts for term in count)
        shared = [(term, papers) for term, papers in spread.most_common(_MOST_TERMS) if papers > 1]
        self._columns = {
            term: (column, math.log((len(bodies) + 1) / papers)) for column, (term, papers) in enumerate(shared)
        }
        self.rows = np.array(list(map(self.row, counts)))

    def row(self, count: Counter[str]) -> NDArray[np.float32]:
        row = np.zeros(len(self._columns), dtype=np.float32)
        for term in count.keys() & self._columns.keys():
            column, rarity = self._columns[term]
            row[column] = math.log1p(count[term]) ** 2 * rarity
        return _unit(row)


def _clusters(vectors: NDArray[np.float32]) -> list[list[int]]:
    """Ward's tree, cut where papers are most clearly nearer to their own group than to another. Largest first."""
    from scipy.cluster.hierarchy import fcluster, linkage  # type: ignore[import-untyped, unused-ignore]

    count = len(vectors)
    distances = np.clip(1 - (vectors @ vectors.T).astype(np.float64), 0, None)
    np.fill_diagonal(distances, 0)
    tree = linkage(np.sqrt(distances[np.triu_indices(count, 1)]), "ward")
    most = min(count // 2, math.isqrt(count) + 1, MOST_GROUPS)
    cuts = (fcluster(tree, groups, "maxclust") for groups in range(2, most + 1))
    labels = max(cuts, key=lambda cut: _silhouette(distances, cut))
    groups = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]
    return sorted(groups, key=lambda group: (-len(group), group))


def _silhouette(distances: NDArray[np.float64], labels: NDArray[np.int32]) -> float:
    belongs = labels[:, None] == np.unique(labels)
    sizes, totals = belongs.sum(axis=0), distances @ belongs
    if len(sizes) == 1:
        return 0.0
    fellows = belongs @ sizes - 1
    own = totals[belongs] / np.maximum(fellows, 1)
    nearest = np.where(belongs, np.inf, totals / sizes).min(axis=1)
    return float(np.mean((fellows > 0) * (nearest - own) / np.maximum(np.maximum(own, nearest), 1e-9)))
