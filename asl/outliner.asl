// Outliner: the outline gate.
// From the run folder: awaiting(Gate).

gate(outline).

+!outline <- .propose.

@ask_at_outline_gate
+!proposed : gate(outline) <- +awaiting(outline); .tell(gateway, approval(outline)).

@go_on_unasked
+!proposed <- .tell(renderer, render).

+!approved(outline) : awaiting(outline) <- -awaiting(outline); .tell(renderer, render).
