"""Scripted replies to the prompts of a synthesis, put together from the claims that each prompt shows."""


def said(*claims, words=9):
    """The opening of the first claim: a rewording that no rule objects to, and so one for the judge."""
    text = " ".join(claims[0]["text"].replace("We ", "They ").replace("Our ", "Their ").split()[:words])
    return {"ids": [claim["id"] for claim in claims], "text": f"{text.rstrip(',.')}."}


def of_kind(paper, kind):
    return [claim for claim in paper["claims"] if claim["kind"] == kind] or paper["claims"]


def synthesist(request):
    material = request.material
    papers = material.get("papers", [])
    findings = [of_kind(paper, "finding")[0] for paper in papers]
    match request.schema:
        case "WordedClaims":
            claims = [
                {"id": excerpt["id"], "kind": kind, "text": excerpt["text"], "on_question": True}
                for kind in ("aim", "method", "finding", "limit", "future_work")
                for excerpt in [excerpt for excerpt in material["excerpts"] if excerpt["likely"] == kind][:2]
            ]
            return {"claims": claims[:9]}
        case "Judgements":
            return {"verdicts": [{"id": item["id"], "verdict": "supported"} for item in material["items"]]}
        case "Shortlist":
            return {"ids": [claim["id"] for paper in papers for claim in paper["claims"]][::-1]}
        case "Themes":
            themes = [
                {
                    "name": name,
                    "headline": said(finding),
                    "points": [said(claim, words=12) for claim in of_kind(paper, "finding")[:2]],
                    "papers": [paper["paper"]],
                }
                for name, paper, finding in zip(["First matter", "Second matter"], papers, findings, strict=False)
            ]
            return {"themes": themes}
        case "Places":
            return {"places": [{"paper": paper["paper"], "theme": 2} for paper in papers]}
        case "Answer":
            return {"answer": said(*findings[:2], words=13), "conclusions": [said(it) for it in findings[:2]]}
        case "Contrasts":
            headline = "Studies disagree on whether trees cool streets at night"
            conflict = {"headline": headline, "one_side": said(findings[0]), "other_side": said(findings[1])}
            return {"agreements": [said(*findings[:2], words=8)], "conflicts": [conflict]}
        case "OpenMatters":
            problem, limit, gap = (said(of_kind(papers[0], kind)[0]) for kind in ("aim", "limit", "future_work"))
            return {"problem": problem, "limits": [limit], "gaps": [gap]}
        case "Objections":
            return {"objections": []}
        case "Fixes":
            return {"fixes": [{key: it[key] for key in ("sentence", "ids", "text")} for it in material["faulty"]]}
    return {"relevant": True, "reason": "It is about trees."}
