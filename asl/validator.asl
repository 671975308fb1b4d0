// Validator: accept the deck, or send it back with a remedy for each kind of fault.
// From the settings: has_vision_model.

most_rounds(3).

remedy(too_long, shorten).
remedy(missing, redraw).
remedy(overlap, adjust).

needed(Remedy, Kinds) :- .member(Kind, Kinds) & remedy(Kind, Remedy).

+!inspect(Round) <- .inspect(Round).

@ask_vision_model
+!inspected(Round, []) : has_vision_model <- .look(Round).

+!inspected(Round, Kinds) <- !judged(Round, Kinds).

@accept_unseen
+!unseen <- .tell(gateway, done).

@accept
+!judged(_, []) <- .tell(gateway, done).

@send_back
+!judged(Round, Kinds) : most_rounds(Most) & Round < Most & needed(_, Kinds)
    <- .findall(Remedy, needed(Remedy, Kinds), Remedies); .tell(renderer, repair(Round + 1, Remedies)).

@accept_with_faults
+!judged(_, _) <- .report_faults; .tell(gateway, done).
