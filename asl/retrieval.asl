// Retrieval: what to take in first, which sources to ask, how far to follow citations, and when to stop.
// From the run folder: source(Name), own_papers_waiting, exports_waiting, seeds_waiting, own_papers_unread.

follow_best(10).
most_citation_steps(2).

usable(Source) :- source(Source) & not failed(Source).

// What the user supplied comes first, so that a search result that is one of those papers joins it.
@own_papers_first
+!search(_) : own_papers_waiting <- .tell(acquisition, read_own).

@read_exports
+!search(_) : exports_waiting <- .add_exports.

@ask_side_by_side
+!search(Round)
    <- .findall(Source, usable(Source), Sources);
       .open_round(Round, Sources); !ask_each(Sources, Round); !ask_for_seeds(Round); !close(Round).

@confirm_own_papers
+!own_read(Readable) : source(openalex) & Readable > 0 <- .confirm_own_papers.

+!own_read(_) <- !take_own.

@go_on_unconfirmed
+!confirming_failed(Why) <- .report_unconfirmed(Why); !take_own.

+!take_own : taking_in <- .add_files.

+!take_own : catching_up <- .add_unread_papers.

+!take_own <- .add_own_papers.

+!own_added <- -own_papers_waiting; !search(1).

+!exports_added <- -exports_waiting; !search(1).

+!ask_each([], _).

+!ask_each([Source | Others], Round) <- +asking(Source); .ask(Source, Round); !ask_each(Others, Round).

@look_up_seeds
+!ask_for_seeds(Round) : seeds_waiting & source(_) <- -seeds_waiting; +asking(seeds); .look_up_seeds(Round).

+!ask_for_seeds(_).

@go_on_without_source
+!source_failed(Source, Round) <- +failed(Source); !finished(Source, Round).

+!finished(Source, Round) <- -asking(Source); !close(Round).

+!close(_) : asking(_).

+!close(Round) <- .close_round(Round).

// closed(Round, SourcesAnswering, Candidates)
@hand_over_intake
+!closed(_, _, _) : taking_in <- .report_gaps; .tell(verifier, admit).

@nothing_to_go_on
+!closed(_, 0, 0) : failed(_) <- .tell(gateway, ended(sources_failed)).

@hand_over
+!closed(Round, Answering, _) <- .report_gaps; .tell(verifier, screen(Round, Answering)).

// A resumed run whose choice of papers nobody has approved yet.
@read_own_papers_again
+!catch_up : own_papers_unread <- -own_papers_unread; +catching_up; .tell(acquisition, read_own).

@repeat_failed_searches
+!catch_up <- -catching_up; .search_again.

+!caught_up(Round) <- .tell(verifier, screen(Round, 0)).

// More papers for a run that has been screened. A source that failed then may answer now.
@give_source_another_chance
+!take_in : failed(Source) <- -failed(Source); !take_in.

+!take_in <- +taking_in; .open_intake.

// Before the ids, as a page may turn out to be a paper's own.
@fetch_named_pages
+!pages_waiting <- .add_pages.

@recheck_known_papers
+!update_due <- .recheck.

// intake(Round, Files, Identifiers, Queries), as far as they are still to be done
@read_added_files
+!intake(_, Files, _, _) : Files > 0 <- .tell(acquisition, read_own).

@look_up_added_papers
+!intake(_, _, Identifiers, _) : Identifiers > 0 <- .add_identified.

@search_in_users_words
+!intake(Round, _, _, Queries) : Queries > 0 <- !search(Round).

+!intake(_, _, _, _) <- .tell(verifier, admit).

@no_citations_to_be_had
+!follow(_) : failed(openalex) <- .tell(verifier, search_over).

+!follow(Round) : follow_best(Best) <- .look_ahead(Round, Best).

// outlook(Round, StepsTaken, RelevantFromLastRound, Leads, RequestsLeft)
@nothing_to_follow
+!outlook(_, _, _, 0, _) <- .tell(verifier, search_over).

@citations_brought_nothing_new
+!outlook(_, Steps, 0, _, _) : Steps > 0 <- .tell(verifier, search_over).

@far_enough
+!outlook(_, Steps, _, _, _) : most_citation_steps(Most) & Steps >= Most <- .tell(verifier, search_over).

@budget_spent
+!outlook(_, _, _, _, 0) <- .report_spent_budget; .tell(verifier, search_over).

@follow_citations
+!outlook(Round, _, _, _, _) : follow_best(Best) <- .follow_citations(Round, Best).

@go_on_without_citations
+!following_failed(Round, Why) <- +failed(openalex); .report_failure(Why); !followed(Round).

// No query was answered in such a round, so the Verifier asks for no other words.
+!followed(Round) <- .tell(verifier, screen(Round, 0)).

// A request to a finished review. Each sub-question gets at most one fetch, one tool and one corrective search.
+!find_passages <- .find_passages.

+!passages_found <- .tell(gateway, replied).

@all_pursued
+!pursue(Part, Parts) : Part > Parts <- .tell(verifier, check_reply(quotes)).

+!pursue(Part, Parts) <- .assess(Part, Parts).

// need(What, online or offline, Part, Parts)
@fetch_missing_paper
+!need(missing_paper, online, Part, Parts) <- .tell(acquisition, fetch_missing(Part, Parts)).

@do_without_paper
+!need(missing_paper, _, Part, Parts) <- .do_without(Part, "litdeck is offline here"); !pursue(Part, Parts).

@search_by_meaning
+!need(search, _, Part, Parts) <- .search_by(meaning, Part, Parts).

+!need(nothing, _, Part, Parts) <- !pursue(Part + 1, Parts).

@have_papers_digested
+!need(Tool, _, Part, Parts) <- .tell(summarizer, digest(Tool, Part, Parts)).

@correct_by_keyword
+!searched(meaning, weak, Part, Parts) <- .search_by(keyword, Part, Parts).

+!searched(_, _, Part, Parts) <- !pursue(Part + 1, Parts).
