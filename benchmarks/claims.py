"""Print the claims that litdeck picks with no language model, to be read and labelled, and count their coverage.

Usage: python benchmarks/claims.py RUN...           the papers and question of finished runs, drawn afresh
       python benchmarks/claims.py --trials FILE N  the design and size of N trials, from the end of a papers.jsonl
"""

import json
import sys
from collections import Counter
from pathlib import Path

from litdeck.config import Settings
from litdeck.services.claims.drawing import extract_claims, gather_evidence, runners_up
from litdeck.services.claims.profiling import profile_of
from litdeck.services.claims.relating import relate
from litdeck.services.evidence.embedding import EmbeddingModel
from litdeck.services.reading.models import Document, Paragraph, Section
from litdeck.services.runs.folder import RunFolder
from litdeck.services.sources.models import Paper


def show_profile(name, profile, method_name, counts):
    cells = {"name": method_name, "design": profile.design and profile.design.text}
    cells["data"] = profile.data and profile.data.text
    counts.update(["papers", *(key for key, value in cells.items() if value)])
    print(f"## {name}", *(value or "-" for value in cells.values()), sep=" | ")


def show_run(path, counts):
    folder = RunFolder(path)
    papers, understanding = folder.research.load().papers, folder.understanding.load()
    documents = {paper.id: folder.document(paper.id).load() for paper in papers}
    model = EmbeddingModel(name=folder.manifest.load().settings.embedding_model, folder=Settings().model_dir)
    relations = relate(papers, documents, understanding.topic)
    counts.update(citations=len(relations.cites), remarks=len(relations.remarks))
    for paper in papers:
        evidence = gather_evidence(paper, documents[paper.id], understanding, model, folder.index)
        name = relations.names.get(paper.id)
        claims = extract_claims(evidence, name).claims
        alternatives = runners_up(evidence, claims, name)
        show_profile(paper.id, evidence.profile, name, counts)
        counts.update({claim.kind for claim in claims})
        counts["on the question"] += any(claim.on_question for claim in claims)
        counts["with a figure"] += any(claim.figure for claim in claims + alternatives)
        counts["runners-up"] += len(alternatives)
        for claim in claims + [remark for remark in relations.remarks if remark.paper == paper.id]:
            print(claim.kind, "Q" * claim.on_question, claim.about or claim.figure or "", "|", claim.text)


def _nested(section):
    """'Abstract > Methods' as a heading inside another."""
    path = section["heading"].split(" > ")
    return [(level, heading, section["paragraphs"] * (level == len(path))) for level, heading in enumerate(path, 1)]


def show_trials(path, last, counts):
    for line in path.read_text().splitlines()[-last:]:
        trial = json.loads(line)
        sections = [
            Section(heading=heading, level=level, paragraphs=[Paragraph(text=text) for text in texts])
            for section in trial["sections"]
            for level, heading, texts in _nested(section)
        ]
        paper, document = Paper(id=trial["id"], title=trial["title"], source="user"), Document(sections=sections)
        profile = profile_of(paper, document)
        show_profile(paper.id, profile, relate([paper], {paper.id: document}, "").names.get(paper.id), counts)
        if profile.data:
            print("  ", profile.data.source.quote)


if __name__ == "__main__":
    totals = Counter()
    if sys.argv[1:2] == ["--trials"] and len(sys.argv) == 4:
        show_trials(Path(sys.argv[2]), int(sys.argv[3]), totals)
    elif sys.argv[1:]:
        for run in sys.argv[1:]:
            show_run(Path(run), totals)
    else:
        sys.exit(__doc__)
    print(dict(totals))
