// Renderer: which outputs this machine can make.
// From the machine: has_libreoffice. From the run: has_template.

+!render <- .take_approved_outline; .write_reports.

@fit_to_template
+!reported : has_template <- .fit_to_template.

+!reported <- .draw(1).

+!fitted <- .draw(1).

+!repair(Round, Remedies) <- .mend(Round, Remedies).

+!mended(Round) <- .draw(Round).

@make_pdf
+!drawn(Round) : has_libreoffice <- .convert(Round).

@skip_pdf
+!drawn(Round) <- .warn("There is no final.pdf: LibreOffice is not installed."); !rendered(Round).

+!rendered(Round) <- .tell(validator, inspect(Round)).
