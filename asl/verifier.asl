// Verifier: refine the search, go further or go on; the papers gate; check claims, the synthesis and edits.
// From the run folder: awaiting(Gate), unasked(Gate), citations_at_hand.

enough_relevant(5).
most_rounds(3).
gate(papers).

+!screen(Round, Answering) <- .screen(Round, Answering).

// screened(Round, SourcesAnswering, NewPapers, Relevant)
// A round that brings nothing new is the last, unless nothing relevant has been found at all.
@refine
+!screened(Round, Answering, New, Relevant)
    : Answering > 0 & enough_relevant(Enough) & Relevant < Enough & most_rounds(Most) & Round < Most
      & (New > 0 | Relevant == 0)
    <- .tell(query_understanding, refine(Round + 1, Relevant)).

@go_further
+!screened(Round, _, _, _) : citations_at_hand <- .tell(retrieval, follow(Round + 1)).

+!screened(_, _, _, _) <- !search_over.

+!search_over <- .count_chosen.

@nothing_relevant
+!chosen(0) <- .tell(gateway, ended(nothing_relevant)).

@ask_at_papers_gate
+!chosen(_) : gate(papers) & not unasked(papers) <- !ask.

@go_on_unasked
+!chosen(_) <- .settle.

+!ask <- +awaiting(papers); .tell(gateway, approval(papers)).

+!approved(papers) : awaiting(papers) <- -awaiting(papers); .apply_decision.

+!changed(papers) : awaiting(papers) <- -awaiting(papers); .apply_decision.

@take_in_more
+!steered(take_in) <- .tell(retrieval, take_in).

// Even after an approval, if part of it was refused.
@show_papers_again
+!steered(ask_again) <- !ask.

+!steered(go_on) <- .settle.

+!admit <- .admit.

// admitted(the gate at which more was asked for, PapersThatAreNew)
@show_what_came
+!admitted(papers, _) <- !ask.

// After `add` or `update`.
@nothing_new
+!admitted(growth, 0) <- .tell(gateway, done).

@back_to_findings
+!admitted(findings, 0) <- .tell(summarizer, summarize).

+!admitted(_, _) <- !search_over.

@all_dropped
+!settled(0, _) <- .tell(gateway, ended(all_dropped)).

// A review of papers that have nothing to do with the question would mislead.
@only_unrelated_papers
+!settled(_, 0) <- .tell(gateway, ended(nothing_relevant)).

@read_papers
+!settled(_, _) <- .tell(acquisition, acquire).

+!check(Paper) <- .check(Paper).

+!verdict(Paper, Passed, Dropped) <- .tell(summarizer, checked(Paper, Passed, Dropped)).

+!check_wordings <- .check_wordings.

+!wordings_judged(Unsupported) <- .tell(summarizer, wordings_checked(Unsupported)).

+!critique(Round) <- .criticize(Round).

+!criticized(Round, Faults) <- .tell(summarizer, critiqued(Round, Faults)).

+!check_edits <- .check_edits.

+!edits_judged(Unsupported) <- .tell(outliner, edits_checked(Unsupported)).

// The reply to a request to a finished review.
+!check_reply(quotes) <- .check_quotes.

+!quotes_judged(Passed) <- .tell(summarizer, quotes_checked(Passed)).

+!check_reply(wording) <- .check_answer.

+!answer_judged(Passed, Failed) <- .tell(summarizer, answer_checked(Passed, Failed)).

+!check_reply(map) <- .check_chart.

+!chart_judged <- .tell(gateway, replied).
