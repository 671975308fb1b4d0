// Summarizer: the model or extraction, and when to fall back; the findings gate; the rounds of a synthesis.
// From the run folder: has_model, awaiting(Gate), unasked(Gate).

gate(findings).
fewest_papers(2).
most_rounds(3).
most_fixes(3).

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
+!collected(_) : gate(findings) & not unasked(findings) <- .group.

@go_on_unasked
+!collected(_) <- .write_review.

+!ask <- +awaiting(findings); .tell(gateway, approval(findings)).

+!approved(findings) : awaiting(findings) <- -awaiting(findings); .count_wordings.

+!changed(findings) : awaiting(findings) <- -awaiting(findings); .count_wordings.

@have_wordings_checked
+!reworded(Claims) : Claims > 0 <- .tell(verifier, check_wordings).

+!reworded(_) <- .apply_decision.

+!wordings_checked(_) <- .apply_decision.

@go_back_for_more
+!steered(take_in) <- .tell(retrieval, take_in).

// Even after an approval, if part of it was refused.
@show_findings_again
+!steered(ask_again) <- !ask.

+!steered(go_on) <- .write_review.

@all_dropped
+!written(0) <- .tell(gateway, ended(all_dropped)).

+!written(_) : has_model <- .count_papers.

+!written(_) <- !hand_over.

@synthesize
+!to_synthesize(Papers) : fewest_papers(Fewest) & Papers >= Fewest <- .draft_synthesis.

@too_few_to_synthesize
+!to_synthesize(_) <- !keep_briefing("too few papers address the question").

+!submit(Round) <- .tell(verifier, critique(Round)).

@accept_synthesis
+!critiqued(_, 0) <- .weigh.

// Nothing is mended after the last round, as nobody would check it.
@mend_synthesis
+!critiqued(Round, _) : most_rounds(Most) & Round < Most & most_fixes(Fixes) <- .mend(Round, Fixes).

@remove_what_fails
+!critiqued(_, _) <- .weigh.

@adopt_synthesis
+!weighed(Themes, Kept, Removed) : Themes > 0 & Kept > Removed <- .adopt.

@distrust_synthesis
+!weighed(_, _, _) <- !keep_briefing("too little of what the model wrote passed the check").

@keep_briefing
+!keep_briefing(Why) <- .note_briefing(Why); !hand_over.

+!hand_over <- .tell(outliner, outline).

// A request to a finished review.
@summarise_paper
+!digest(summarise, Part, Parts) <- .summarise_paper(Part, Parts).

@compare_papers
+!digest(compare, Part, Parts) <- .compare_papers(Part, Parts).

+!digested(Part, Parts) <- .tell(retrieval, pursue(Part + 1, Parts)).

@decline
+!quotes_checked(0) <- .answer_in(nothing).

@word_answer
+!quotes_checked(_) : has_model <- .word_answer.

@answer_in_quotes
+!quotes_checked(_) <- .answer_in(quotes).

@model_finds_no_answer
+!answer_worded(0) <- .answer_in(nothing).

+!answer_worded(_) <- .tell(verifier, check_reply(wording)).

@accept_answer
+!answer_checked(Passed, Failed) : Passed > Failed <- .answer_in(words).

@distrust_answer
+!answer_checked(_, _) <- !quote_instead("too little of it passed the check").

+!quote_instead(Why) <- .note_quoting(Why); .answer_in(quotes).

+!answered <- .tell(gateway, replied).

+!chart(Use) <- .chart(Use).

@refine_chart
+!charted : has_model <- .refine_chart.

+!charted <- !submit_chart.

+!submit_chart <- .tell(verifier, check_reply(map)).
