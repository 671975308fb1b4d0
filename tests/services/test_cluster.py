import asyncio
import os
import shutil
import signal
import socket
import tempfile
import threading
import time
from pathlib import Path

import pytest

from litdeck.config import Settings
from litdeck.services import cluster_link
from litdeck.services.answering.batch import answer_batch
from litdeck.services.answering.models import Question
from litdeck.services.cluster import ClusterWorkers, try_cluster, workers_for
from litdeck.services.cluster_client import ClusterFailed
from litdeck.services.errors import BadInput
from litdeck.services.evidence.embedding import EmbeddingModel, embed, prepare
from litdeck.services.reading.models import UnreadablePaper
from litdeck.services.reading.parsing import parse_paper
from litdeck.services.sources.own_papers import find_papers
from litdeck.services.workers import WorkerLost
from litdeck.tests.dask_cluster import Cluster, can_hide_folders, described, hang, is_there, kill_own_worker, until
from litdeck.tests.reviewing import TWO_PAPERS, sample
from litdeck.ui.screening import screen_records

pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

MODEL = EmbeddingModel(name=Settings().embedding_model, folder=Settings().model_dir)


@pytest.fixture
def home():
    """Outside pytest's folders, which are hidden from the cluster."""
    with tempfile.TemporaryDirectory(prefix="litdeck-cluster-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def hanging(workers, note):
    task = asyncio.create_task(workers.offload(200, hang, str(note)))
    await asyncio.to_thread(until, note.exists)
    return task, int(note.read_text())


def listening():
    return {it.laddr for it in psutil.Process().net_connections() if it.status == psutil.CONN_LISTEN}


def test_without_a_cluster_the_work_stays_here():
    with workers_for(Settings()) as workers:
        assert not workers.is_remote


@pytest.mark.parametrize(
    "address", ["localhost", "http://127.0.0.1:8787", "tcp://127.0.0.1:0", "127.0.0.1:99999", "tcp://me:pw@127.0.0.1:1"]
)
def test_a_malformed_address_is_bad_input(address):
    with pytest.raises(BadInput, match="tcp://HOST:PORT") as refusal:
        workers_for(Settings(cluster=address))
    assert "pw" not in str(refusal.value)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setattr("litdeck.services.cluster_client.find_spec", lambda name: None)
    with pytest.raises(BadInput, match=r"litdeck\[cluster\]"):
        workers_for(Settings(cluster="127.0.0.1:8786"))


def test_a_closed_port_is_a_passing_failure_and_leaves_no_thread(closed_port):
    with pytest.raises(ClusterFailed, match="cannot be reached"), ClusterWorkers(f"127.0.0.1:{closed_port}"):
        pass
    assert "litdeck-cluster" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.parametrize(("scheme", "cause"), [("tcp", "no answer"), ("tls", "distributed.comm.tls")])
def test_another_kind_of_server_or_no_certificate_is_bad_input(scheme, cause, monkeypatch):
    monkeypatch.setattr("litdeck.services.cluster_client.CONNECT_SECONDS", 1)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(BadInput, match=cause),
        ClusterWorkers(f"{scheme}://127.0.0.1:{mute.getsockname()[1]}"),
    ):
        pass


async def test_a_review_outlives_a_killed_worker_and_shares_no_disk(bench, home, tmp_path, tmp_path_factory, capfd):
    expected = (await bench.review()).claims.load()
    prepare(MODEL)
    shutil.copytree(MODEL.files, home / "models" / MODEL.files.name)
    bench.set(cache_dir=tmp_path / "empty")
    local, here = bench.workers, []

    async def run_here(seconds, task, *arguments, **keywords):
        here.append(task.__name__)
        return await local.run(seconds, task, *arguments, **keywords)

    with Cluster(home, hidden=[tmp_path_factory.getbasetemp(), MODEL.folder]) as cluster:
        cluster.start_scheduler()
        doomed = cluster.start_worker()

        def kill_at_work():
            child = until(psutil.Process(doomed.pid).children)[0]  # there is none before its first task
            cluster.kill(doomed)
            cluster.start_worker()
            until(lambda: is_gone(child.pid))

        with ClusterWorkers(cluster.address) as bench.workers:
            bench.workers.run = run_here
            folder, _ = await asyncio.gather(bench.review(), asyncio.to_thread(kill_at_work))
            assert doomed.returncode == -signal.SIGKILL
            assert expected
            assert folder.claims.load() == expected
            assert all(any(folder.figures(paper).iterdir()) for paper in TWO_PAPERS)
            assert here
            assert not {"_parsed", "read_paper", "build_index", "embed"} & set(here)
            if can_hide_folders():
                assert not await bench.workers.offload(60, is_there, str(folder.path))
            seen = await bench.workers.offload(60, described, MODEL, folder.path / "papers" / "a.pdf")
            assert str(home / "models") in seen
            assert str(tmp_path) not in seen
        assert "has 2 threads" in await try_cluster(cluster.address, bench.settings)
    assert "distributed" not in capfd.readouterr().err


async def test_a_bad_paper_costs_only_itself(home, tmp_path, monkeypatch, recwarn):
    monkeypatch.setattr(cluster_link, "MOST_BYTES_UNDER_WAY", 2**20)
    (page := tmp_path / "page.pdf").write_text("<html><body>Sign in</body></html>")
    ports = listening()
    with Cluster(home, DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES="0") as cluster:
        cluster.start_scheduler()
        cluster.start_worker(nanny=True)
        with ClusterWorkers(cluster.address, 1) as workers:
            worker = await workers.offload(60, os.getppid)
            assert listening() == ports
            with pytest.raises(UnreadablePaper, match="web page"):
                await parse_paper(workers, Settings(cache_dir=tmp_path), page)
            with pytest.raises(ClusterFailed, match="embedding model"):  # the worker has none, though we have
                await workers.offload(60, embed, MODEL, ["A text."])
            with pytest.raises(WorkerLost, match=r"more than 0\.2 s"):
                await workers.offload(0.2, time.sleep, 200)
            with pytest.raises(WorkerLost, match="crashed the process"):
                await workers.offload(60, os._exit, 1)

            task, child = await hanging(workers, home / "cancelled")
            task.cancel()
            await asyncio.to_thread(until, lambda: is_gone(child))

            large = [bytes(size) for size in (11_000_000, 2_000_000, 5)]
            assert await asyncio.gather(*(workers.offload(60, len, it) for it in large)) == list(map(len, large))
            assert await workers.offload(60, os.getppid) == worker
            assert workers.side_by_side == 4
            for _ in range(4):
                await asyncio.wait_for(workers.turn().acquire(), 5)
            assert workers.turn().locked()

            with pytest.raises(WorkerLost, match="crashed the cluster's workers"):
                await workers.offload(60, kill_own_worker)
            assert await workers.offload(60, os.getppid) != worker
    assert not [warning for warning in recwarn if "large graph" in str(warning.message)]


async def test_a_cluster_in_trouble_stops_the_work_and_blames_no_paper(bench, home, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(cluster_link, "_SULK_SECONDS", 0)
    (home / "bare").mkdir()
    (home / "bare" / "litdeck.py").write_text("raise ModuleNotFoundError('no litdeck here')")
    (records := tmp_path / "records.csv").write_text("title,abstract\nTrees cool streets,Shade lowers the heat.\n")
    local = bench.workers
    with Cluster(home) as cluster:
        cluster.start_scheduler()
        settings = bench.settings.model_copy(update={"cluster": cluster.address})
        with workers_for(settings) as workers:
            workers.run = local.run
            with monkeypatch.context() as patch:
                patch.setattr(cluster_link, "NO_WORKERS_SECONDS", 0.5)
                with pytest.raises(ClusterFailed, match=r"no workers for 0\.5 s"):
                    await workers.offload(60, os.getpid)

            bare = cluster.start_worker(PYTHONPATH=str(home / "bare"))
            with pytest.raises(ClusterFailed, match="without this version of litdeck"):
                await asyncio.to_thread(screen_records, "Do trees cool streets?", [records], settings)
            given, asked = find_papers([sample("drought")]).papers, [Question(id="1", question="What was found?")]
            with pytest.raises(ClusterFailed, match="without this version of litdeck"):
                await anext(answer_batch(given, asked, settings, workers, tmp_path, print))
            cluster.kill(bare)

            cluster.start_worker()
            with monkeypatch.context() as patch:
                patch.setattr("litdeck.services.cluster_tasks.key_of", lambda: "other code")
                bench.workers = workers
                with pytest.raises(ClusterFailed, match="another version of litdeck"):
                    await bench.review()
            assert not any(bench.folder.reading(paper).load().failures for paper in TWO_PAPERS)

            task, _ = await hanging(workers, home / "under way")
            cluster.kill(cluster.scheduler)
            with pytest.raises(ClusterFailed, match="was lost"):
                await task
    assert "distributed" not in capfd.readouterr().err

    bench.workers = local
    folder = await bench.screened()
    assert [folder.reading(paper).load().outcome for paper in TWO_PAPERS] == ["full_text"] * 2
