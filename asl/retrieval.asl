// Retrieval: whether to confirm the user's papers, which source next, and when to stop.
// From the run folder: source(Name), own_papers_waiting.

// The user's papers come first, so that a search result that is one of them joins it.
@own_papers_first
+!search(_) : own_papers_waiting <- .tell(acquisition, read_own).

+!search(Round) <- !next_source(Round).

@confirm_own_papers
+!own_read(Readable) : source(openalex) & Readable > 0 <- .confirm_own_papers.

+!own_read(_) <- !take_own.

@go_on_unconfirmed
+!confirming_failed(Why) <- .report_unconfirmed(Why); !take_own.

+!take_own <- .add_own_papers; -own_papers_waiting; !next_source(1).

@ask_source
+!next_source(Round) : source(Source) & not failed(Source) & not answered(Source, Round) <- .ask(Source, Round).

@nothing_to_go_on
+!next_source(_) : empty_handed & not answered(_, _) <- .tell(gateway, ended(sources_failed)).

@hand_over
+!next_source(Round) <- .count(answered(_, Round), Answering); .tell(verifier, screen(Round, Answering)).

+!answered(Source, Round) <- +answered(Source, Round); !next_source(Round).

@fail_empty_handed
+!source_failed(Source, Round, 0, _) <- +failed(Source); +empty_handed; .abolish(answered(Source, _)); !next_source(Round).

@go_on_without_source
+!source_failed(Source, Round, _, Why) <- +failed(Source); .report_failure(Why); !next_source(Round).
