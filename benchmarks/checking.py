"""Score the check as `litdeck check --batch` runs it, with no knowledge of the paper.

Usage: python benchmarks/checking.py [SHARED] [--judge] [--held-out] [--show]

SHARED holds data/papers and data/claims (default: ../shared). --judge adds the local judge. --held-out takes the
papers and claims on which nothing was tuned. --show prints the wrong verdicts. The edits and changes are made by the
plain patterns below, which share nothing with the rules.
"""

import argparse
import asyncio
import json
import random
import re
import zlib
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from litdeck.config import Settings
from litdeck.services.checking.local_judge import LocalJudge
from litdeck.services.checking.models import Pair
from litdeck.services.checking.pages import quote_is_in
from litdeck.services.checking.verification import check_pairs
from litdeck.services.evidence.sentences import split_document
from litdeck.services.reading.reader import read_paper
from litdeck.services.workers import Workers

PER_KIND = 300
PLACE = r"(?:Fig(?:ure)?s?\.?|Tables?|Sec(?:tion|\.)|Appendix|Eq(?:uation|\.)|Algorithm) ?[A-Z\d]"
OPENERS = "Moreover Furthermore However Finally Additionally Thus Therefore Hence Also Notably Interestingly Overall"
AUTHORS = ["Smith et al.", "The authors", "Okafor and Lind", "Müller et al. (2020)", "Nakamura and colleagues"]
METHODS = ["TD7", "HeatNet", "Orion", "QX-Learn", "Sparse Cascade"]
OPPOSITES = """increase/decrease increases/decreases increased/decreased higher/lower more/less better/worse best/worst
larger/smaller improves/degrades improve/worsen outperforms/underperforms faster/slower high/low large/small
reduces/raises reduce/increase positive/negative above/below before/after maximum/minimum stable/unstable long/short
strong/weak most/least simple/complex gains/losses always/never with/without top/bottom deeper/shallower"""
FLIPS = {one: other for pair in OPPOSITES.split() for one, other in (pair.split("/"), pair.split("/")[::-1])}


def one_of(pattern, new, text, chance):
    if not (places := list(re.finditer(pattern, text))):
        return text
    place = chance.choice(places)
    return text[: place.start()] + (new(place[0]) if callable(new) else new) + text[place.end() :]


def without_citations(text, chance):
    text = re.sub(r" ?\[[1-9][\d,– -]*\]", "", text)
    text = re.sub(r"(?<=al\.) \(\d{4}[a-z]?\)", "", text) if chance.random() < 0.5 else text
    return re.sub(r" ?\((?:e\.g\.,? |see )?[A-Z][^()]*[a-z.],? (?:19|20)\d\d[a-z]?\)", "", text)


def without_pointers(text, chance):
    text = re.sub(rf" ?\((?:[Ss]ee |cf\. )?{PLACE}[^()]{{0,25}}\)", "", text)
    return re.sub(
        rf",? ?\b[Aa]s (?:shown|seen|illustrated|presented|can be seen) in {PLACE}\w*(?:,[a-z]\b)?,?", "", text
    )


def without_lead_in(text, chance):
    text = re.sub(rf"^(?:{'|'.join(OPENERS.split())}|In addition(?=,)|In this (?:paper|work|study)),? ", "", text)
    text = re.sub(r", (?:however|therefore|moreover),", "", text)
    return re.sub(
        r"(?:^|(?<=, ))(?:[Ww]e|Our results|The results) (?:also )?(?:show|find|found|observe) that ", "", text
    )


def with_authors(text, chance):
    name = chance.choice(AUTHORS)
    owner = name + ("'" if name.endswith("s") else "'s")
    return re.sub(r"\b[Oo]ur\b", chance.choice([owner, "their"]), re.sub(r"\b[Ww]e\b", name, text, count=1))


def with_method(text, chance):
    name = chance.choice(METHODS)
    text = re.sub(r"\b[Oo]ur (?:proposed )?(?:method|approach|model|algorithm|system|agent)\b", name, text)
    return re.sub(r"\b[Oo]ur\b", f"{name}'s", text)


def with_all(text, chance):
    for edit in (without_citations, without_pointers, without_lead_in, with_method, with_authors):
        text = edit(text, chance).strip()
    return text


def other_number(text, chance):
    bare = without_pointers(without_citations(text, chance), chance)
    changed = one_of(r"(?<![\w.])\d+", lambda old: str(int(old) * chance.choice([1, 2]) + 1), bare, chance)
    return text if changed == bare else changed


def negated(text, chance):
    if re.search(r" (?:not|no|never) ", text):
        return one_of(r" (?:not|no|never)(?= )", "", text, chance)
    word = chance.choice(["not", "not", "never", "no longer"])
    return one_of(r"\b(?:is|are|was|were|can|will|has|have)\b", lambda verb: f"{verb} {word}", text, chance)


def turned(text, chance):
    return one_of(rf"\b(?:{'|'.join(FLIPS)})\b", FLIPS.get, text, chance)


def other_name(text, chance):
    pattern = r"\b[A-Z]{2}[A-Za-z\d]*\b|(?<=[a-z] )[A-Z][a-z]{3,}\b(?!\.? ?[A-Z\d])"
    others = [*re.findall(pattern, text), "BERT", "Norway", "SAC"]
    return one_of(pattern, lambda old: chance.choice([name for name in others if name != old]), text, chance)


def rival_for_ours(text, chance):
    """What the sentence says of the authors' method is given to another that it names."""
    rivals = re.findall(r"(?:than|outperforms?|over|to|against) ([A-Z]{2}\w+)", text)
    return re.sub(r"\b[Oo]ur (?:method|approach|model|algorithm|agent)\b", rivals[0], text) if rivals else text


def without_condition(text, chance):
    word = r"(?:if|when|unless|under|except|only (?:for|in|on)|as long as|provided|given|for|on|at|during|after)"
    return one_of(rf"(?i),? {word} [^,;()]{{8,}}(?=[,;]|\.$)|^(?:{word}|in most) [^,]{{8,}}, ", "", text, chance)


def without_hedge(text, chance):
    hedge = r"may|might|could|can|often|likely|possibly|potentially|usually|typically|slightly|approximately|almost"
    phrase = r"(?:seems?|appears?|tends?) to|up to|in (?:some|most|many) cases,?|on average|in general,?|to some extent"
    return one_of(rf"(?i)\b(?:{hedge}|{phrase}|we (?:believe|hypothesize)(?: that)?) ", "", text, chance)


EDITS = [without_citations, without_pointers, without_lead_in, with_authors, with_method, with_all]
CHANGES = [other_number, negated, turned, other_name, rival_for_ours, without_condition, without_hedge]


def is_held_out(name):
    return zlib.crc32(name.encode()) % 2 == 1


def paragraphs_of(sentences):
    return [[sentence.text for sentence in group] for _, group in groupby(sentences, lambda s: s.paragraph)]


def paper_cases(paragraphs):
    """Pairs by what should become of them and by kind. Half have the neighbouring sentences as evidence too."""
    chance, cases = random.Random(0), defaultdict(list)
    for sentences in paragraphs:
        for at, text in enumerate(sentences):
            if not (8 <= len(text.split()) <= 80 and text[0].isupper() and text.endswith(".")):
                continue
            evidence = chance.choice([text, " ".join(sentences[max(at - 2, 0) : at + 3])])
            cases["own", "verbatim"].append(Pair(claim=text, evidence=evidence))
            for edit in EDITS + CHANGES:
                start = without_lead_in(text, chance) if edit in CHANGES and chance.random() < 0.5 else text
                if (claim := edit(start, chance).strip()) not in (start, ""):
                    pair = Pair(claim=claim[0].upper() + claim[1:], evidence=evidence)
                    cases["edited" if edit in EDITS else "changed", edit.__name__].append(pair)
    return {kind: chance.sample(cases[kind], min(len(cases[kind]), PER_KIND)) for kind in sorted(cases)}


def labelled_cases(path, held_out):
    cases = defaultdict(list)
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if is_held_out(row["evidence"]) == held_out:
            cases["true" if row["label"] == "supported" else "false", row["label"]].append(Pair(**row))
    return dict(sorted(cases.items()))


async def report(cases, judge, show):
    passed, total = Counter(), Counter()
    for (group, kind), pairs in cases.items():
        checks = await check_pairs(pairs, judge)
        passed[group] += (count := sum(check.supported for check in checks))
        total[group] += len(pairs)
        print(f"  {group:8}{kind:20}{count:4} of {len(pairs):4} pass, {sum(c.needs_judge for c in checks):4} unjudged")
        for pair, check in zip(pairs, checks, strict=True):
            if show and group != "true" and check.supported == (group in ("changed", "false")):
                print(f"    {pair.claim}\n    {pair.evidence}\n    -> {check.reason}\n")
    for group in total:
        print(f"{group:8}{passed[group] / total[group]:7.1%} of {total[group]} pass")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=Path("../shared"))
    for flag in ("--judge", "--held-out", "--show"):
        parser.add_argument(flag, action="store_true")
    args = parser.parse_args()
    files = [
        path for path in sorted(args.shared.glob("data/papers/*/*.pdf")) if is_held_out(path.stem) == args.held_out
    ]
    if not files:
        parser.error(f"{args.shared} has no data/papers")
    papers = [(document, split_document(document)) for document in map(read_paper, files)]
    found = [quote_is_in(document, s.text, s.page) for document, sentences in papers for s in sentences]
    print(f"{len(files)} papers; {sum(found) / len(found):.1%} of {len(found)} sentences are found on their page")
    cases = paper_cases(paragraph for _, sentences in papers for paragraph in paragraphs_of(sentences))
    cases |= labelled_cases(args.shared / "data/claims/check_covid.jsonl", args.held_out)
    with Workers(1) as workers:
        asyncio.run(report(cases, LocalJudge(workers, Settings().model_dir, print) if args.judge else None, args.show))


if __name__ == "__main__":
    main()
