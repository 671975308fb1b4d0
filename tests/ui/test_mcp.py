import os
from pathlib import Path

from mcp import Client, StdioServerParameters

from litdeck.services.demo.catalogue import DEMO_QUESTION
from litdeck.services.runs.folder import RunFolder
from litdeck.tests.reviewing import sample
from litdeck.tests.ui.commands import LITDECK

TOOLS = {"review", "search", "ask", "plan", "trace", "gaps", "add", "update", "runs"}


async def test_an_assistant_makes_a_review_and_works_with_it(tmp_path):
    progress, unparsed = [], []

    async def on_progress(count, total, message):
        progress.append((count, message))

    async def on_message(message):
        if isinstance(message, Exception):  # such as a line on standard output that is no JSON-RPC
            unparsed.append(message)

    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments, progress_callback=on_progress)
        assert not result.is_error, result.content
        return result.structured_content

    async def refusal(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    no_office = os.environ | {"PATH": ""}
    server = StdioServerParameters(command=LITDECK, args=["mcp", "--out", str(tmp_path)], env=no_office, cwd=tmp_path)
    async with Client(server, message_handler=on_message) as client:
        assert {tool.name for tool in (await client.list_tools()).tools if tool.output_schema} == TOOLS
        assert "There is no run" in await refusal("gaps", run="absent")
        assert "nothing to read" in await refusal("review", question=DEMO_QUESTION, offline=True)

        made = await call("review", question=DEMO_QUESTION, papers=[str(sample("sensor_network"))], offline=True)
        run = made["run"]
        assert Path(made["deck"]).is_file()
        assert [count for count, _ in progress] == list(range(1, len(progress) + 1))
        assert any(message.startswith("Reading") for _, message in progress)
        assert await call("runs") == {"runs": [{"run": run, "question": DEMO_QUESTION, "state": "done"}]}
        assert "no searches to repeat" in await refusal("update", run=run)
        found = await call("search", run=run, query="night traverses by bicycle")
        assert {passage["paper"] for passage in found["passages"]} == {"sensor_network"}

        grown = await call("add", run=run, items=[str(sample("night_traverses"))])
        assert "1 paper added" in grown["changes"]
        claim = next(c for c in RunFolder(Path(run)).claims.load() if c.paper == "night_traverses")
        answer = await call("ask", run=run, question=claim.quote)
        assert ("night_traverses", claim.page) in {(it["paper"], it["page"]) for it in answer["citations"]}
        assert (await call("plan", run=run, target="night_traverses"))["steps"][-1]["paper"] == "night_traverses"
        assert {use["paper"] for use in (await call("trace", run=run, concept="canopy"))["uses"]} == {
            paper["paper"] for paper in grown["papers"]
        }
        assert (await call("gaps", run=run))["problems"]
    assert unparsed == []
