"""What a finished review can tell: reading plans, traces of an idea and open problems.

The ways in are `planning.reading_plan`, `tracing.trace_concept`, `gaps.open_problems` and `finding.find_paper`.
Their results go through `refining.refined`, `checking.checked`, `describing.describe` and `picture.plan_picture`.
"""
