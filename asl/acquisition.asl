// Acquisition: the next route to a paper's text; the abstract alone; a stand-in for a lost paper.
// From the settings: has_key, when there is one for OpenAlex. From the run folder: papers_named.

// Tried in this order; one that is left out is never used. OpenAlex's copy costs 100 credits, so it comes last.
routes([arxiv_pdf, arxiv_html, open_access, europepmc, openalex_copy]).
needs_key(openalex_copy).

// An offline run has no source, and downloads only the papers that were added by id or address.
online :- source(_) | papers_named.
usable(Route) :- online & not closed(Route) & (has_key | not needs_key(Route)).

+!read_own <- .read_own_papers.

+!own_papers_read(Readable) <- .tell(retrieval, own_read(Readable)).

+!acquire <- .list_chosen.

+!chosen(Papers) <- for (.member(Paper, Papers)) { !open(Paper); }.

+!open(Paper) <- +open(Paper); .look_up(Paper).

// get(Paper, the routes on which it has a link not yet tried, whether it has an abstract)
@try_route
+!get(Paper, Untried, _) : routes(Order) & .member(Route, Order) & .member(Route, Untried) & usable(Route)
    <- .fetch(Paper, Route).

@abstract_only
+!get(Paper, _, true) <- .use_abstract(Paper); !has_text(Paper).

@replace_lost_paper
+!get(Paper, _, _) <- .give_up(Paper); .find_replacement(Paper).

+!fetch_failed(Paper) <- .look_up(Paper).

// A spent budget, a refused key or a service that stays silent.
@close_route
+!route_failed(Paper, Route) <- +closed(Route); .look_up(Paper).

+!replaced(Paper, Other) <- !open(Other); !close(Paper).

+!has_text(Paper) <- .index(Paper).

+!close(Paper) <- -open(Paper); !finish.

@wait_for_others
+!finish : open(_) <- true.

+!finish <- .publish.

@nothing_readable
+!published(0) <- .tell(gateway, ended(nothing_readable)).

+!published(_) <- .tell(summarizer, summarize).

// A paper that a question to a finished review names.
+!fetch_missing(Part, Parts) <- .fetch_missing(Part, Parts).

+!fetch_over(Part, Parts) <- .tell(retrieval, pursue(Part, Parts)).
