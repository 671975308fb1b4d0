// Verifier: refine the search or go on; the papers gate; check claims, the synthesis and edits.
// From the run folder: awaiting(Gate).

enough_relevant(5).
most_rounds(3).
gate(papers).

+!screen(Round, Answering) <- .screen(Round, Answering).

@refine
+!screened(Round, Answering, Relevant, _)
    : Answering > 0 & enough_relevant(Enough) & Relevant < Enough & most_rounds(Most) & Round < Most
    <- .tell(query_understanding, refine(Round + 1, Relevant)).

@nothing_relevant
+!screened(_, _, _, 0) <- .tell(gateway, ended(nothing_relevant)).

@ask_at_papers_gate
+!screened(_, _, _, _) : gate(papers) <- +awaiting(papers); .tell(gateway, approval(papers)).

@go_on_unasked
+!screened(_, _, _, _) <- .apply_decision.

+!approved(papers) : awaiting(papers) <- -awaiting(papers); .apply_decision.

@all_dropped
+!settled(0, _) <- .tell(gateway, ended(all_dropped)).

// A review of papers that have nothing to do with the question would mislead.
@only_unrelated_papers
+!settled(_, 0) <- .tell(gateway, ended(nothing_relevant)).

@read_papers
+!settled(_, _) <- .tell(acquisition, acquire).

+!check(Paper) <- .check(Paper).

+!verdict(Paper, Passed, Dropped) <- .tell(summarizer, checked(Paper, Passed, Dropped)).

+!critique(Round) <- .criticize(Round).

+!criticized(Round, Faults) <- .tell(summarizer, critiqued(Round, Faults)).

+!check_edits <- .check_edits.

+!edits_judged(Unsupported) <- .tell(outliner, edits_checked(Unsupported)).
