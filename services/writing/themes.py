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
_MOST_TRIES = 5 * MOST_GROUPS
_MOST_TERMS = 10_000


def group_papers(papers: list[Paper], texts: Mapping[str, str], understanding: Understanding) -> list[Theme]:
    """Each paper is in one group, oldest first. Papers that share no name with others come last, together."""
    papers = sorted(papers, key=lambda paper: (paper.year or math.inf, paper.id))
    if len(papers) < FEWEST_TO_GROUP:
        return [Theme(name=ALL_PAPERS, papers=[paper.id for paper in papers])] if papers else []
    bodies = [f"{paper.title}. {texts.get(paper.id) or paper.abstract}" for paper in papers]
    namer = Namer(papers, bodies, understanding)
    named = _named_groups(_tf_idf(bodies), namer)
    placed = {member for group in named.values() for member in group}
    rest = [member for member in range(len(papers)) if member not in placed]
    if 0 < len(named) < MOST_GROUPS and len(rest) > 1 and (name := namer.name(rest, list(named), leftovers=True)):
        named[name], rest = rest, []
    groups = sorted(named.items(), key=lambda item: item[1])
    if rest:
        groups.append((OTHER_PAPERS if named else ALL_PAPERS, rest))
    return [
        Theme(name=name, papers=[papers[member].id for member in group], other_names=namer.offers(group, list(named)))
        for name, group in groups
    ]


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


def _tf_idf(bodies: Sequence[str]) -> NDArray[np.float32]:
    """A unit row per paper. Words that one paper alone uses link it to none, and are left out."""
    counts = [Counter(term for term in stems(body) if len(term) > 1 and term[0].isalpha()) for body in bodies]
    spread = Counter(term for count in counts for term in count)
    shared = [term for term, papers in spread.most_common(_MOST_TERMS) if papers > 1]
    columns = {term: column for column, term in enumerate(shared)}
    vectors = np.zeros((len(bodies), len(shared)), dtype=np.float32)
    for row, count in zip(vectors, counts, strict=True):
        for term, times in count.items():
            if term in columns:
                row[columns[term]] = math.log1p(times) ** 2 * math.log((len(bodies) + 1) / spread[term])
        row /= np.linalg.norm(row) or 1
    return vectors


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
