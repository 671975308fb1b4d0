// Validator: accept the deck, or send it back with a remedy for each kind of fault.

most_rounds(3).

remedy(too_long, shorten).
remedy(missing, redraw).
remedy(overlap, adjust).

needed(Remedy, Kinds) :- .member(Kind, Kinds) & remedy(Kind, Remedy).

+!inspect(Round) <- .inspect(Round).

@accept
+!inspected(_, []) <- .tell(gateway, done).

@send_back
+!inspected(Round, Kinds) : most_rounds(Most) & Round < Most & needed(_, Kinds)
    <- .findall(Remedy, needed(Remedy, Kinds), Remedies); .tell(renderer, repair(Round + 1, Remedies)).

@accept_with_faults
+!inspected(_, _) <- .report_faults; .tell(gateway, done).
