// Outliner: the outline gate; who reads feedback; having edits checked; when to ask again.
// From the run folder: has_model, awaiting(Gate), unasked(Gate).

gate(outline).

+!outline <- .propose.

@ask_at_outline_gate
+!proposed : gate(outline) & not unasked(outline) <- !ask.

@go_on_unasked
+!proposed <- .tell(renderer, render).

+!ask <- +awaiting(outline); .tell(gateway, approval(outline)).

+!revise <- -awaiting(outline); .read_feedback.

// An approval may bring edits too.
+!approved(outline) : awaiting(outline) <- -awaiting(outline); +accepted; .read_feedback.

@interpret_by_model
+!feedback_read(Unclear) : Unclear > 0 & has_model <- .interpret_feedback.

@follow_plain_requests
+!feedback_read(_) <- .apply_edits.

+!feedback_interpreted <- .apply_edits.

@have_edits_checked
+!applied(Unchecked) : Unchecked > 0 <- .tell(verifier, check_edits).

@nothing_to_check
+!applied(_) <- .mark_edits.

+!edits_checked(_) <- .mark_edits.

@hand_on
+!revised(as_asked) : accepted <- .tell(renderer, render).

// Even after an approval, if an edit was refused or a model had to interpret it.
@show_again
+!revised(_) <- -accepted; !ask.
