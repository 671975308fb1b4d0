// Renderer: which outputs this machine can make.
// From the machine: has_libreoffice. From the run: has_template.

// The reports are written while the deck is drawn and converted.
+!render <- .take_approved_outline; +reporting; !lay_out; .write_reports.

@fit_to_template
+!lay_out : has_template <- .fit_to_template.

+!lay_out <- .draw(1).

+!fitted <- .draw(1).

+!repair(Round, Remedies) <- .mend(Round, Remedies).

+!mended(Round) <- .draw(Round).

@make_pdf
+!drawn(Round) : has_libreoffice <- .convert(Round).

@skip_pdf
+!drawn(Round) <- .warn("There is no final.pdf: LibreOffice is not installed."); !rendered(Round).

@wait_for_reports
+!rendered(Round) : reporting <- +ready(Round).

+!rendered(Round) <- .tell(validator, inspect(Round)).

+!reported : ready(Round) <- -reporting; -ready(Round); !rendered(Round).

+!reported <- -reporting.
