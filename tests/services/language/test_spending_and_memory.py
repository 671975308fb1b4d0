"""What the gateway keeps, what it lets a run spend, and how it shares a provider."""

import asyncio
import errno
import gzip
import shutil
import threading
from pathlib import Path

import pytest

from litdeck.config import Settings
from litdeck.services.errors import BadInput, BudgetSpent, PriceUnknown
from litdeck.services.language import gateway
from litdeck.services.language.gateway import Account, ModelGateway, cached_account
from litdeck.services.language.memory import ReplyMemory
from litdeck.services.language.models import ModelFailed
from litdeck.services.language.pacing import REPLIES_BEFORE_WIDENING, Pace
from litdeck.services.language.reply_size import MOST_REPLY_MB
from litdeck.services.language.spending import Purse
from litdeck.tests.services.language.test_gateway import GOOD, KEY, PROMPT, Count, Note
from litdeck.tests.standins.model_server import Answer, ModelServer, cut_off, failure, stall

PRICED = "openai/gpt-4o"
ONE_CALL = 120 * 2.5e-6 + 30 * 10e-6  # the stand-in's tokens, at that model's price


@pytest.fixture(autouse=True)
def _no_waits(monkeypatch):
    monkeypatch.setattr(gateway, "FIRST_WAIT", 0)


@pytest.fixture
def start(tmp_path):
    """Each call is a new process of the same run."""

    def process(server, budget=None, model=PRICED, **settings):
        account = Account(Purse(budget, tmp_path / "spending.jsonl"), ReplyMemory(tmp_path / "replies"))
        return ModelGateway(Settings(model_url=server.url, **settings), model, lambda call: None, account)

    return process


def spent(folder):
    return Purse(None, folder / "spending.jsonl").spent


def about(number):
    return PROMPT.model_copy(update={"material": Note(text=str(number))})


def echo(request):
    return stall(0.05, {"birds": int(request.material["text"])})


async def test_a_second_process_repeats_and_pays_for_nothing(start, tmp_path):
    with ModelServer([{"birds": 1}, {"birds": 2}, {"birds": 3}], key=KEY, json_schema=False) as server:
        for _ in range(2):
            model = start(server, model_key=KEY)
            await model.verify()
            assert [(await model.ask(PROMPT, Count)).birds for _ in range(2)] == [1, 2]  # asked twice on purpose
        assert (await model.ask(about(3), Count)).birds == 3
    assert (len(server.pings), len(server.requests)) == (2, 3)  # it also recalls that schemas are refused
    assert spent(tmp_path) == pytest.approx(4 * ONE_CALL)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


async def test_another_model_or_picture_is_another_question(start):
    with ModelServer([GOOD]) as server:
        await start(server).ask(PROMPT, Count)
        await start(server, model="openai/other").ask(PROMPT, Count)
        await start(server).ask(PROMPT.model_copy(update={"pictures": [b"\x89PNG"]}), Count)
    assert len(server.requests) == 3


@pytest.mark.parametrize("damage", [lambda it: it[:-5], lambda it: it.replace(b":2}", b":7}"), lambda it: b"\xff"])
async def test_a_damaged_reply_is_asked_for_again(start, tmp_path, damage):
    with ModelServer([GOOD]) as server:
        await start(server).ask(PROMPT, Count)
        (entry,) = (tmp_path / "replies").iterdir()
        entry.write_bytes(damage(entry.read_bytes()))
        assert [(await start(server).ask(PROMPT, Count)).birds for _ in range(2)] == [2, 2]
    assert len(server.requests) == 2


async def test_failures_are_not_remembered_and_only_replies_cost(start, tmp_path):
    with ModelServer([failure(500), "No.", "No.", GOOD]) as server:
        with pytest.raises(ModelFailed):
            await start(server).ask(PROMPT, Count)
        assert not list((tmp_path / "replies").iterdir())
        assert (await start(server).ask(PROMPT, Count)).birds == 2
    assert spent(tmp_path) == pytest.approx(3 * ONE_CALL)


async def test_a_full_disk_stops_a_call_before_it_is_paid_for(start, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with ModelServer([GOOD]) as server, pytest.raises(OSError, match="No space"):
        await start(server).ask(PROMPT, Count)
    assert (server.requests, spent(tmp_path)) == ([], 0)


async def test_a_key_that_has_gone_since_the_opening_call_stops_the_work(start):
    with ModelServer([GOOD], key=KEY) as server:
        await start(server, model_key=KEY).verify()
        model = start(server, model_key="revoked")
        await model.verify()
        with pytest.raises(BadInput, match="refused the key"):
            await model.ask(PROMPT, Count)


async def test_calls_side_by_side_use_the_budget_up_and_never_pass_it(start, tmp_path):
    async def ask_all(budget):
        model = start(server, budget, model_concurrency=4)
        return await asyncio.gather(*(model.ask(about(n), Count) for n in range(20)), return_exceptions=True)

    with ModelServer(echo) as server:
        stopped = [outcome for outcome in await ask_all(0.01) if isinstance(outcome, BudgetSpent)]
        assert spent(tmp_path) == pytest.approx((20 - len(stopped)) * ONE_CALL)
        assert 0.01 - 0.004 < spent(tmp_path) <= 0.01  # a call's worst case is just under $0.004
        assert server.most_at_once == 2
        assert f"budget of $0.01: ${spent(tmp_path):.4f}".rstrip("0") in str(stopped[0])
        assert len([outcome for outcome in await ask_all(0.01) if isinstance(outcome, BudgetSpent)]) == len(stopped)
        assert [reply.birds for reply in await ask_all(1)] == list(range(20))
    assert len(server.requests) == 20


async def test_a_retry_must_fit_the_budget_too(start):
    with ModelServer([cut_off(GOOD), GOOD]) as server, pytest.raises(BudgetSpent):
        await start(server, 0.0045).ask(PROMPT, Count)
    assert len(server.requests) == 1


async def test_a_call_whose_end_is_unknown_counts_at_its_worst(start, tmp_path):
    arrived = threading.Event()
    with ModelServer(lambda request: arrived.set() or stall()) as server:
        asking = asyncio.create_task(start(server, 1).ask(PROMPT, Count))
        await asyncio.to_thread(arrived.wait, 60)
        killed = shutil.copytree(tmp_path, tmp_path / "as_a_kill_leaves_it")
        asking.cancel()
        await asyncio.wait([asking])
    assert spent(killed) == spent(tmp_path) > 100 * 10e-6 + ONE_CALL


async def test_a_torn_or_lost_ledger_forgets_no_recorded_spending(tmp_path):
    ledger = tmp_path / "spending.jsonl"
    ledger.write_text('{"usd":0.25}\n{"usd":-0.2')
    async with Purse(1, ledger, at_least=0.5).reserved(0.3) as charge:
        charge.usd = 0.1
    assert spent(tmp_path) == pytest.approx(0.6)


async def test_a_budget_needs_a_price_and_ollama_has_one(start):
    with ModelServer([GOOD]) as server:
        with pytest.raises(PriceUnknown, match=r"price of openai/small is unknown.*without --budget"):
            await start(server, 5, "openai/small").verify()
        assert server.paths == []
        assert (await start(server, 0, "ollama/small").ask(PROMPT, Count)).birds == 2


async def test_a_command_with_no_run_keeps_its_budget_and_goes_on_from_the_cache(tmp_path):
    with ModelServer(echo) as server:
        settings = Settings(model_url=server.url, cache_dir=tmp_path, budget=0.004)
        with pytest.raises(BudgetSpent):
            await ModelGateway(settings.model_copy(update={"budget": 0}), PRICED, print).verify()
        first, second = (ModelGateway(settings, PRICED, lambda call: None, cached_account(settings)) for _ in range(2))
        await first.ask(about(1), Count)
        with pytest.raises(BudgetSpent, match="give the command again"):
            await first.ask(about(2), Count)
        assert [(await second.ask(about(n), Count)).birds for n in (1, 2)] == [1, 2]
    assert len(server.requests) == 2


async def test_all_models_and_runs_share_a_servers_limit_and_waiting_is_no_timeout(monkeypatch):
    monkeypatch.setattr(gateway, "_GRACE", 0)
    with ModelServer([stall(0.25, GOOD)]) as server:
        settings = Settings(model_url=server.url, model_concurrency=3, model_timeout=2)
        models = [ModelGateway(settings, name, lambda call: None) for name in ("openai/words", "openai/eyes")]
        await asyncio.gather(*(model.ask(PROMPT, Count) for model in models * 14))
    assert (server.most_at_once, len(server.requests)) == (3, 28)


async def test_a_rate_limit_holds_back_every_call(start, monkeypatch):
    sent_by_its_end, sleep = [], asyncio.sleep

    async def noting_sleep(seconds):
        await sleep(seconds)
        sent_by_its_end.append(len(server.requests))

    monkeypatch.setattr(asyncio, "sleep", noting_sleep)
    with ModelServer([failure(429, retry_after=0.4), GOOD]) as server:
        model = start(server, model_concurrency=1)
        await asyncio.gather(*(model.ask(about(n), Count) for n in range(4)))
    assert (sent_by_its_end, len(server.requests)) == ([1], 5)


async def test_a_rate_limit_halves_the_calls_at_a_time_and_replies_win_them_back():
    pace = Pace(4)

    async def at_once():
        inside, seen = set(), []

        async def call(number):
            async with pace.turn():
                inside.add(number)
                await asyncio.sleep(0.01)
                seen.append(len(inside))
                inside.remove(number)

        await asyncio.gather(*map(call, range(8)))
        return max(seen)

    pace.note_rate_limit()
    assert await at_once() == 2
    for _ in range(5 * REPLIES_BEFORE_WIDENING):
        pace.note_reply()
    assert await at_once() == 4


@pytest.mark.parametrize(("model", "packed"), [("openai/small", False), ("openai/small", True), ("ollama/small", True)])
async def test_a_huge_reply_is_refused_at_once(start, model, packed):
    body = b" " * (MOST_REPLY_MB * 1_000_000 + 1)
    huge = Answer(raw=gzip.compress(body, 1), headers={"Content-Encoding": "gzip"}) if packed else Answer(raw=body)
    with ModelServer([huge]) as server, pytest.raises(ModelFailed, match=f"more than {MOST_REPLY_MB} MB"):
        await start(server, model=model).ask(PROMPT, Count)
    assert len(server.requests) == 1
