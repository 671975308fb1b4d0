// QueryUnderstanding: route or reject a request; decide how to refine a search.
// From the run folder: has_model, source(Name).

+!question <- .classify.

@route_to_review
+!classified(research) <- !understand.

@reject
+!classified(_) <- .tell(gateway, ended(chatter)).

// Synonyms serve only a search.
@ask_model_for_synonyms
+!understand : has_model & source(_) <- .understand(synonyms).

@use_own_words
+!understand <- .understand(own_words).

+!understood <- .tell(retrieval, search(1)).

@learn_from_hits
+!refine(Round, Relevant) : Relevant > 0 <- .rewrite(Round, [learn, widen]).

@widen
+!refine(Round, _) <- .rewrite(Round, [widen]).

@search_again
+!rewritten(Round, Queries) : Queries > 0 <- .tell(retrieval, search(Round)).

// With no source answering in this round, the Verifier asks for no further one.
@out_of_queries
+!rewritten(Round, _) <- .tell(verifier, screen(Round, 0)).
