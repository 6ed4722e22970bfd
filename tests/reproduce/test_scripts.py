"""The scripts as a reviewer meets them, on a small stand-in for 20NG."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import time

import keras
import pytest

from reproduce.catalogue import BASELINE_FILES, METHOD_LABELS, USES_VECTORS
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job
from reproduce.engine.run import Runner, run
from reproduce.flags import parse
from reproduce.paper import settings
from reproduce.records import read_record
from reproduce.scripts import TOPICS
from reproduce.studies.topics import cells
from tan_ntm_tf import TanNtmError, devices
from tests.helpers import ROOT, write, write_small_20ng

pytest.importorskip("lda")


@pytest.fixture
def data(tmp_path):
    return write_small_20ng(tmp_path / "my data")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "my runs"


@pytest.fixture
def script(data, out, monkeypatch, capsys):
    """Runs a script in this process, with a few steps for each cell."""
    for limit, value in [("LSTM_STEPS", 2), ("DEMO_STEPS", 6), ("GIBBS_DRAWS", 50_000)]:
        monkeypatch.setattr(settings, limit, value)
    monkeypatch.setattr(settings, "BAG_OF_WORDS_STEPS_TIMES_VOCABULARY", 200)
    monkeypatch.setattr(devices, "usable_gpu", lambda: None)

    def run_script(name, flags, *paths):
        arguments = ["--data-dir", str(data), "--out", str(out), *flags.split(), *map(str, paths)]
        status = run(parse(name, arguments))
        printed, errors = capsys.readouterr()
        errors = [line for line in errors.splitlines() if line.startswith("Error: ")]
        return status, " ".join(printed.split()), errors

    return run_script


@pytest.fixture
def trained(monkeypatch):
    """The methods for which a learner was made."""
    methods, make = [], cells.make_learner
    monkeypatch.setattr(cells, "make_learner", lambda *a: methods.append(a[0].method) or make(*a))
    return methods


def test_a_run_is_recorded_labelled_and_serves_every_table(script, out, trained):
    status, printed, _ = script("table2", "--datasets 20ng --methods lda,t-tan")
    assert status == 0
    assert "T-TAN on 20NG subset, seed 0: NPMI" in printed
    assert "not comparable, because" in printed
    assert "Yours: a subset of the documents of 20NG (60)" in printed
    assert "glove.6B.50d.txt (6d) in place of the paper's GloVe 200d" in printed

    record = read_record(out / "cpu/20ng-subset/t-tan-seed0.json")
    assert record["config"]["model"]["embedding_width"] == 6
    assert [len(topic) for topic in record["topics"]] == [10] * 50
    assert record["accuracy"].keys() >= {"latent", "proportions", "context"}
    assert record.keys() >= {"npmi_heldout", "diversity", "seconds", "hardware", "commit"}
    assert (out / "cpu/20ng-subset/t-tan-seed0.keras").exists()
    assert len(list((out / "cpu/figures").glob("*.png"))) == 3

    printed = script("table3", "--datasets 20ng --methods t-tan")[1]
    assert f"{record['accuracy']['context']:.2f} (1)*" in printed
    assert trained == ["t-tan", "lda"]
    assert {path.suffix for path in out.glob("cpu/tables/table3.*")} == {".md", ".csv", ".tex"}


def test_a_baseline_keeps_its_own_embeddings_at_the_papers_sizes(data, out, monkeypatch):
    monkeypatch.setitem(BASELINE_FILES["w-lda"], "VECTOR_WIDTH", 50)  # its config has no width
    monkeypatch.setattr(cells, "USES_VECTORS", {*USES_VECTORS, "w-lda"})
    write(data / "glove/glove.6B.200d.txt", "t0w1 1 2 3\n")
    inputs = Inputs("paper", data, out)
    widths = {
        method: cells.setting_of(Job("", "20ng", method, 0), inputs)[2].width
        for method in ("ntm-r", "w-lda", "t-tan")
    }
    assert widths == {"ntm-r": 6, "w-lda": 6, "t-tan": 3}  # those of the two stand-ins


def test_mirrored_applies_to_tan_ntm_and_saves_an_ordinary_model(script, out, monkeypatch):
    learners, train = [], cells.train
    monkeypatch.setattr(cells, "train", lambda *a: learners.append(type(a[0])) or train(*a))
    assert script("table3", "--datasets 20ng --methods t-tan lda --mirrored")[0] == 0
    assert [learner.__name__ for learner in learners] == ["MirroredLearner", "GibbsLda"]
    model = keras.models.load_model(out / "cpu/20ng-subset/t-tan-seed0.keras")
    assert int(model.optimizer.iterations) == 2


def test_other_data_or_settings_reuse_no_record_and_no_checkpoint(script, data, out, monkeypatch):
    def history():
        assert script("table3", "--datasets 20ng --methods lda")[0] == 0
        return read_record(out / "cpu/20ng-subset/lda-seed0.json")["history"]["loss"]

    def crash(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(cells, "evaluate", crash)
        with pytest.raises(KeyboardInterrupt):
            history()
    assert len(list(out.glob("**/checkpoints/*.npz"))) == 1

    write_small_20ng(data, documents=50)  # that checkpoint has too many tokens to fit this
    first = history()
    monkeypatch.setitem(cells.CHOSEN, "lda", {"alpha": 5.0})
    assert history() != first
    (superseded,) = out.glob("**/superseded/*/lda-seed0.json")
    assert read_record(superseded)["history"]["loss"] == first


def test_one_failing_cell_stops_no_other(script, data, out, monkeypatch):
    def broken(job, *arguments):
        return 1 / 0 if job.method == "prodlda" else make(job, *arguments)

    make = cells.make_learner
    monkeypatch.setattr(cells, "make_learner", broken)
    vectors = write(data / "mixed.txt", "t0w1 1 2\nt0w2 1 2 3\n")
    flags = "--datasets yelp 20ng --methods t-tan w-tan prodlda lda --vectors"
    status, printed, errors = script("table2", flags, vectors)

    assert (status, len(errors)) == (1, 3)
    assert "Cannot fetch yelp/" in errors[0]
    assert "mixes widths" in errors[1]
    assert "prodlda-20ng-seed0 failed with ZeroDivisionError" in errors[2]
    assert printed.index("166 MB yelp/") < printed.index("LDA on 20NG subset, seed 0: NPMI")
    assert [path.name for path in out.glob("cpu/*/*.json")] == ["lda-seed0.json"]


def test_a_cell_that_is_running_is_not_started_again(script, out):
    with write(out / "cpu/20ng-subset/checkpoints/lda-seed0.lock", "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        status, _, errors = script("table2", "--datasets 20ng --methods lda")
    assert status == 1
    assert "already running in another process" in errors[0]


def test_without_data_the_bare_command_says_what_to_fetch_and_runs_the_demo(script, out, tmp_path):
    status, printed, _ = script("table2", "--methods lda --data-dir", tmp_path / "empty")
    assert status == 0
    assert "Cannot fetch 20ng/vocab.pkl (404" in printed
    assert "20ng/train.txt.npy from https://" in printed
    assert printed.index("THIS IS NOT TABLE 2") < printed.index("LDA on News stories")
    assert [path.parent.name for path in out.glob("*/*/*.json")] == ["news"]


def test_a_gpu_that_tensorflow_cannot_use_gets_its_fix(script, tmp_path, monkeypatch):
    write(tmp_path / "bin/nvidia-smi", "#!/bin/sh\necho Tesla V100\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    printed = script("table1", "--datasets 20ng")[1]
    assert "a GPU (Tesla V100) that TensorFlow cannot use" in printed
    assert "pip install -r requirements-gpu.txt" in printed


def test_all_scripts_work_on_the_demo(script, out, trained):
    status, printed, errors = script("all", "--profile demo --methods t-tan prodlda ntm-r")
    assert (status, errors) == (0, [])
    assert trained == ["t-tan", "prodlda", "t-tan", "prodlda", "ntm-r"]
    assert "It has no GloVe" in printed
    assert "The planted topics are made-up documents" in printed
    tables = {path.stem for path in out.glob("demo/tables/*.md")}
    assert tables == {
        "table1",
        "table2",
        "table2-more",
        "table3",
        "table4",
        "controls",
        "runtime",
    }
    assert (out / "demo/figures/figure2-news.png").exists()


def test_a_reading_trains_beside_t_tan_and_selection_reuses_its_run(script, out, trained):
    flags = "--profile demo --methods t-tan"
    status, printed, errors = script("readings", f"{flags} t-tan-normalised-topics")
    assert (status, errors) == (0, [])
    other = read_record(out / "demo/news/t-tan-normalised-topics-seed0.json")
    gain = other["npmi"] - read_record(out / "demo/news/t-tan-seed0.json")["npmi"]
    assert f"{gain:+z.3f} {other['npmi_after_batch_norm']:.3f}" in printed

    assert parse("selection", []).seeds == [*range(10)]
    assert script("selection", f"{flags} --seeds 0 1")[0] == 0
    assert trained == ["t-tan", "t-tan-normalised-topics", "t-tan"]
    assert (out / "demo/figures/selection.png").exists()


def test_the_bare_command_starts_with_the_headline():
    jobs = Runner(parse("table2", ["--seeds", "0", "1"])).jobs(TOPICS)
    order = [(job.dataset, job.method, job.seed) for job in jobs]
    assert order[:2] == [("20ng", "t-tan", 0), ("20ng", "prodlda-cut", 0)]
    assert [cell[::2] for cell in order[::9]] == [
        (dataset, seed) for seed in (0, 1) for dataset in ("20ng", "agnews", "yelp")
    ]
    assert {job.method for job in Runner(parse("all", [])).jobs(TOPICS)} == {*METHOD_LABELS} - {
        *settings.OTHER_READINGS
    }


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--methods bert", "no method 'bert'. Choose from lda, "),
        ("--datasets imdb", "no data set 'imdb'"),
        ("--profile demo --datasets 20ng", "20ng is not in this profile"),
        ("--profile fast", "invalid choice"),
        ("--seeds 1.5", "whole numbers"),
        ("--vectors nowhere.txt", "no file nowhere.txt"),
    ],
)
def test_a_bad_flag_is_explained(flags, message):
    with pytest.raises(TanNtmError, match=message):
        parse("table2", flags.split())


@pytest.mark.usefixtures("optimised_graphs")
def test_a_run_that_is_interrupted_ends_as_an_unbroken_one(data, tmp_path):
    """The cluster's test does the same for a run that is killed."""

    def heed_ctrl_c():
        """A shell's background jobs ignore it, and so do their children."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def flags(out):
        cell = ["--profile", "cpu", "--datasets", "20ng", "--methods", "prodlda", "--epochs", "70"]
        return [*cell, "--data-dir", str(data), "--out", str(out)]

    def start(out):
        command = [sys.executable, "-m", "reproduce", "table3", *flags(out)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=ROOT, text=True, preexec_fn=heed_ctrl_c, **pipes)

    def checkpoints():
        return [path.stat().st_mtime_ns for path in tmp_path.glob("broken/**/prodlda*.npz")]

    def stop_after_a_new_checkpoint(how):
        before, process = checkpoints(), start(tmp_path / "broken")
        while checkpoints() == before and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(how)
        return process.communicate()[1], process.returncode

    assert run(parse("table3", flags(tmp_path / "unbroken"))) == 0
    errors, status = stop_after_a_new_checkpoint(signal.SIGINT)
    assert (errors.splitlines()[-1], status) == (
        "Stopped. Run the same command again to resume.",
        130,
    )
    errors = start(tmp_path / "broken").communicate()[1]
    assert "resuming after epoch" in errors

    # Progress, and no line of TensorFlow's.
    assert all(line.startswith("ProdLDA on") for line in errors.splitlines())
    records = [json.loads(path.read_text()) for path in tmp_path.glob("*/cpu/*/*.json")]
    resumed, whole = ({**record, "seconds": None} for record in records)
    assert resumed == whole
    assert not list(tmp_path.glob("broken/**/checkpoints/*.npz"))
