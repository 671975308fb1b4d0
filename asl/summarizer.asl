// Summarizer: the model or extraction, and when to fall back; the findings gate.
// From the run folder: has_model, awaiting(Gate).

gate(findings).

+!summarize <- .relate.

+!related(_) <- .list_papers.

+!papers(Papers) <- for (.member(Paper, Papers)) { +open(Paper); .look_for_draft(Paper); }.

@word_by_model
+!drafted(Paper, nobody) : has_model <- .word(Paper).

@extract
+!drafted(Paper, nobody) <- .extract(Paper).

@have_it_checked
+!drafted(Paper, Writer) <- +written_by(Paper, Writer); .tell(verifier, check(Paper)).

@distrust_model
+!checked(Paper, Passed, Dropped) : written_by(Paper, model) & Passed <= Dropped
    <- -written_by(Paper, model); !fall_back(Paper, "too few of the model's claims passed the check").

@accept_claims
+!checked(Paper, _, _) <- -open(Paper); .count_done; !finish.

+!fall_back(Paper, Why) <- .note_fallback(Paper, Why); .extract(Paper).

@wait_for_others
+!finish : open(_) <- true.

+!finish <- .collect.

@no_claims
+!collected(0) <- .tell(gateway, ended(no_claims)).

@ask_at_findings_gate
+!collected(_) : gate(findings) <- +awaiting(findings); .tell(gateway, approval(findings)).

@go_on_unasked
+!collected(_) <- .write_review.

+!approved(findings) : awaiting(findings) <- -awaiting(findings); .write_review.

@all_dropped
+!written(0) <- .tell(gateway, ended(all_dropped)).

+!written(_) <- .tell(outliner, outline).
