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

// A request to a finished review.
most_parts(8).

+!inquiry <- .route.

// routed(Use, whether the rules are sure)
@route_by_model
+!routed(_, unsure) : has_model <- .route_by_model.

@take_note
+!routed(note, _) <- .take_note.

@route_to_gaps
+!routed(gaps, _) <- .tell(summarizer, chart(gaps)).

+!routed(Use, _) <- .recall(Use).

@route_to_ask
+!meant(ask) : most_parts(Most) <- .split(Most).

@route_to_search
+!meant(search) <- .tell(retrieval, find_passages).

@route_to_plan_or_trace
+!meant(Use) <- .tell(summarizer, chart(Use)).

+!split(Parts) <- .tell(retrieval, pursue(1, Parts)).

+!noted <- .tell(gateway, replied).
