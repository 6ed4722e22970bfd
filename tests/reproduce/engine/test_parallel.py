"""`--jobs` and `--scheduler`, with real processes. The cluster is on the loopback address alone."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import wait
from contextlib import suppress

import psutil
import pytest
from distributed import Client, LocalCluster

from reproduce.data.downloads import UnavailableError
from reproduce.engine import processes
from reproduce.engine.cells import Cell
from reproduce.engine.cluster import on_cluster
from reproduce.engine.processes import Process
from reproduce.engine.run import receive, run
from reproduce.flags import parse
from reproduce.records import read_record
from tan_ntm_tf import TanNtmError, devices
from tests.helpers import ROOT, write_small_20ng

CELLS = "table3 --profile cpu --datasets 20ng --methods prodlda --epochs 70"
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_small_20ng(tmp_path_factory.mktemp("data"))


def start(words, data, out):
    command = [sys.executable, "-m", "reproduce", *words.split(), "--data-dir", data, "--out", out]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=ROOT, text=True, **pipes)


def run_here(words, data, out):
    script, *flags = words.split()
    return run(parse(script, [*flags, "--data-dir", str(data), "--out", str(out)]))


def numbers(out):
    records = {path.name: read_record(path) for path in out.glob("cpu/*/*.json")}
    return {name: {**record, "seconds": None, "commit": None} for name, record in records.items()}


def writer_of_a_checkpoint(out, caller):
    """The process that holds the lock of a cell with at least one epoch behind it."""
    while caller.poll() is None:
        for checkpoint in out.glob("**/checkpoints/prodlda*.npz"):
            lock = str(checkpoint.with_name(f"{checkpoint.stem.rpartition('-')[0]}.lock"))
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):  # it has ended
                    if lock in [file.path for file in process.open_files()]:
                        return process
        time.sleep(0.01)
    pytest.fail(caller.stdout.read())


def listening_hosts(pid):
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    sockets = [socket for process in family for socket in process.net_connections()]
    return {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN}


def test_a_cluster_that_loses_a_worker_gives_the_numbers_of_one_machine(data, tmp_path, capsys):
    with LocalCluster(n_workers=0, **LOOPBACK) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        machine = start(f"worker {address} --jobs 2", data, tmp_path / "machine")
        try:
            assert run_here(f"{CELLS} --seeds 0 1 --jobs 2", data, tmp_path / "local") == 0
            client.wait_for_workers(2, timeout=120)
            assert listening_hosts(machine.pid) == {"127.0.0.1"}
            caller = start(f"{CELLS} --scheduler {address}", data, tmp_path / "caller")
            writer_of_a_checkpoint(tmp_path / "machine", caller).parent().kill()  # a dask worker
            printed = caller.communicate()[0]
        finally:
            for process in psutil.Process(machine.pid).children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
            machine.kill()

    assert caller.returncode == 0, printed
    assert "ProdLDA on 20NG subset" in capsys.readouterr().out
    assert "resuming after epoch" in machine.communicate()[0]
    local = numbers(tmp_path / "local")
    assert local.pop("prodlda-seed1.json")["seed"] == 1
    assert len(local) == 1
    assert numbers(tmp_path / "caller") == local
    assert (tmp_path / "caller/cpu/tables/table3.md").exists()

    # The records are the caller's own now, so it needs no cluster to draw the table again.
    assert run_here(f"{CELLS} --scheduler {address}", data, tmp_path / "caller") == 0
    assert "Table 3" in capsys.readouterr().out


def test_runs_go_to_the_workers_that_have_a_gpu(monkeypatch):
    monkeypatch.setattr("reproduce.engine.cluster.call_apart", len)
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **LOOPBACK) as cluster:
        plain = cluster.worker_spec[0]
        with_gpu = {**plain["options"], "resources": {"GPU": 1}}
        cluster.worker_spec["gpu"] = {**plain, "options": with_gpu}
        cluster.scale(2)
        cluster.wait_for_workers(2)
        with on_cluster(cluster.scheduler_address) as submit:
            wait([submit(print) for _ in range(6)])
        done = {name: worker.state.executed_count for name, worker in cluster.workers.items()}
    assert done == {0: 0, "gpu": 6}


def test_a_record_made_from_other_data_is_not_kept(tmp_path):
    wanted = Cell("LDA", tmp_path / "lda-seed0.json", {"seed": 0, "data": "ours"}, run=None)
    with pytest.raises(TanNtmError, match="ran LDA with other data"):
        receive(wanted, {"seed": 0, "data": "theirs"})
    assert not wanted.path.exists()


def fail():
    raise UnavailableError("No file.", "Fetch it.")


def test_a_worker_passes_on_errors_and_outlives_its_process():
    with Process({"TAN_NTM_PROBE": "set"}) as worker:
        with pytest.raises(UnavailableError, match=r"No file\. Fetch it\."):
            worker.call(fail)
        with pytest.raises(TanNtmError, match="died"):
            worker.call(signal.raise_signal, signal.SIGKILL)
        assert worker.call(os.getenv, "TAN_NTM_PROBE") == "set"


def test_processes_take_the_visible_gpus_in_turn(monkeypatch):
    monkeypatch.setattr(devices, "count_gpus", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    assert [share["CUDA_VISIBLE_DEVICES"] for share in processes.gpu_shares(3)] == ["3", "5", "3"]


@pytest.mark.parametrize(
    ("flags", "message"), [("--jobs 0", "from 1"), ("--jobs 2 --mirrored", "not allowed with")]
)
def test_a_bad_flag_is_explained(flags, message):
    with pytest.raises(TanNtmError, match=message):
        parse("table2", flags.split())
