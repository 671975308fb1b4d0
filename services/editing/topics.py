"""Which papers, slides and claims some words mean."""

from collections.abc import Sequence

from ..claims.models import Claim
from ..deck.models import Slide
from ..errors import BadInput
from ..text import squeezed, stems, words
from ..writing.citations import Citations
from ..writing.models import Review

_FILLERS = frozenset(stems("paper study slide theme topic stuff part section et al"))


def _words(text: str) -> set[str]:
    return {squeezed(word) for word in stems(text)}


def _wanted(topic: str) -> set[str]:
    return _words(topic) - _FILLERS


def _holding(wanted: set[str], texts: dict[str, str]) -> list[str]:
    return [name for name, text in texts.items() if wanted and wanted <= _words(text)]


def _names(review: Review) -> list[dict[str, str]]:
    """What each paper on the topic goes by, the most telling first."""
    cited, citations = {claim.paper for claim in review.claims}, Citations(review.papers)
    papers = [paper for paper in review.papers if paper.id in cited and not paper.off_topic]
    methods = {profile.paper: profile.method_name or "" for profile in review.profiles}
    return [
        {paper.id: f"{citations.label(paper.id)} {methods.get(paper.id, '')}" for paper in papers},
        {paper.id: f"{paper.id} {paper.title} {' '.join(paper.authors)} {paper.year}" for paper in papers},
    ]


def _by_author(name: str, labels: dict[str, str]) -> list[str]:
    """Word for word, as a name such as He or Do is also a stop word."""
    asked = words(name)
    return [paper for paper, label in labels.items() if asked and words(label)[: len(asked)] == asked]


def paper_named(name: str, review: Review) -> str:
    names, citations = _names(review), Citations(review.papers)
    found = [name] if name in names[0] else _by_author(name, names[0])
    found = found or next(filter(None, (_holding(_wanted(name), it) for it in names)), [])
    if len(found) == 1:
        return found[0]
    listed = "; ".join(map(citations.label, found or names[0]))
    raise BadInput(f"“{name}” fits {'several papers' if found else 'no paper'}. Name one of these: {listed}.")


def papers_on(topic: str, review: Review) -> list[str]:
    """Those that go by the words, else a theme's that does, else those whose claims or abstracts hold them."""
    names = _names(review)
    themes = {paper: theme.name for theme in review.themes for paper in theme.papers if paper in names[0]}
    said = {paper: " ".join(c.text for c in review.claims if c.paper == paper) for paper in names[0]}
    abstracts = {paper.id: paper.abstract or "" for paper in review.papers if paper.id in names[0]}
    exact = [paper for paper, name in themes.items() if squeezed(name) == squeezed(topic)]
    exact = exact or _by_author(topic, names[0])
    return exact or next(filter(None, (_holding(_wanted(topic), it) for it in (*names, themes, said, abstracts))), [])


def slides_on(topic: str, slides: Sequence[Slide], review: Review) -> list[str]:
    """Keys: of slides of that kind, else of findings from the papers on it, else of slides whose titles name it."""
    content = [slide for slide in slides if slide.kind not in ("title", "references")]
    kinds = [slide.key for slide in content if _words(slide.kind) == _wanted(topic)]
    papers = set(papers_on(topic, review))
    findings = [s.key for s in content if s.kind == "finding" and s.papers and papers.issuperset(s.papers)]
    return kinds or findings or _holding(_wanted(topic), {s.key: f"{s.kicker} {s.title}" for s in content})


def nearest_claims(text: str, claims: Sequence[Claim], most: int) -> list[str]:
    wanted = _words(text)
    shared = {claim.id: len(wanted & _words(f"{claim.text} {claim.quote}")) for claim in claims}
    return sorted(filter(shared.__getitem__, shared), key=lambda claim: -shared[claim])[:most]


def all_claims(review: Review) -> dict[str, Claim]:
    sources = [d.source for p in review.profiles for d in (p.design, p.data, p.result) if d]
    return {claim.id: claim for claim in (*sources, *review.alternatives, *review.remarks, *review.claims)}
