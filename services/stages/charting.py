"""The maps of a finished review: a reading plan, the trace of a concept, and the open problems."""

import asyncio

from ..answering.conversation import Turn
from ..answering.requests import Reply
from ..errors import BadInput, LitdeckError
from ..knowledge.checking import checked
from ..knowledge.gaps import open_problems
from ..knowledge.planning import reading_plan
from ..knowledge.refining import refined
from ..knowledge.tracing import trace_concept
from .consulting import Consulted


async def chart(run: Consulted, use: str) -> None:
    case, folder, subject = run.case, run.folder, run.case.route.subject
    if use == "plan":
        if not subject:
            raise BadInput("A reading plan needs a paper or a topic. Ask “What should I read before …?”.")
        target = next((paper for paper in case.about if subject == case.names.name(paper)), subject)
        plan = await asyncio.to_thread(reading_plan, folder, target, case.request.known or case.route.known)
        case.reply = Reply(use="plan", plan=plan)
    elif use == "trace":
        case.reply = Reply(use="trace", trace=await asyncio.to_thread(trace_concept, folder, subject))
    else:
        case.reply = Reply(use="gaps", gaps=await asyncio.to_thread(open_problems, folder))


async def refine_chart(run: Consulted) -> None:
    reply, folder = _reply(run), run.folder
    if model := run.model:
        reply.plan = reply.plan and await refined(reply.plan, folder, model)
        reply.trace = reply.trace and await refined(reply.trace, folder, model)
        reply.gaps = reply.gaps and await refined(reply.gaps, folder, model)


async def check_chart(run: Consulted) -> None:
    """Drop the quotes that are not on their pages."""
    case, reply, folder = run.case, _reply(run), run.folder
    case.turn = turn = Turn(use=reply.use, text=case.request.text)
    if plan := reply.plan:
        reply.plan = await asyncio.to_thread(lambda: checked(plan, folder))
        turn.papers = [step.paper for step in reply.plan.steps]
        turn.subject = case.names.name(plan.target_paper) if plan.target_paper else plan.target
    if trace := reply.trace:
        reply.trace = await asyncio.to_thread(lambda: checked(trace, folder))
        turn.papers, turn.subject = [use.paper for use in reply.trace.uses], trace.concept
    if gaps := reply.gaps:
        reply.gaps = await asyncio.to_thread(lambda: checked(gaps, folder))


def _reply(run: Consulted) -> Reply:
    if run.case.reply is None:
        raise LitdeckError("A plan went on with a map that had not been made. Check the plans.")
    return run.case.reply
