// Acquisition: the next download location; the abstract alone; a stand-in for a lost paper.

+!read_own <- .read_own_papers.

+!own_papers_read(Readable) <- .tell(retrieval, own_read(Readable)).

+!acquire <- .list_chosen.

+!chosen(Papers) <- for (.member(Paper, Papers)) { !open(Paper); }.

+!open(Paper) <- +open(Paper); .look_up(Paper).

+!known(Paper, Locations, HasAbstract) <- +known(Paper, Locations, HasAbstract); !get(Paper, 1).

@try_location
+!get(Paper, Location) : known(Paper, Locations, _) & Location <= Locations <- .fetch(Paper, Location).

@abstract_only
+!get(Paper, _) : known(Paper, _, true) <- .use_abstract(Paper); !has_text(Paper).

@replace_lost_paper
+!get(Paper, _) <- .give_up(Paper); .find_replacement(Paper).

+!fetch_failed(Paper, Location) <- !get(Paper, Location + 1).

+!replaced(Paper, Other) <- !open(Other); !close(Paper).

+!has_text(Paper) <- .index(Paper).

+!close(Paper) <- -open(Paper); !finish.

@wait_for_others
+!finish : open(_) <- true.

+!finish <- .publish.

@nothing_readable
+!published(0) <- .tell(gateway, ended(nothing_readable)).

+!published(_) <- .tell(summarizer, summarize).
