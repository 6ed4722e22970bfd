"""Nothing of the user's is destroyed: not their files, their names, their edits or their model."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.topics.fitting import fit as fitting
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.files import locked
from tests.helpers import ROOT, contents, csv_rows, csv_text, write
from tests.reviews import reviews


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "in.csv", csv_text([["text"], *zip(reviews(20)[0])]))


@pytest.fixture
def fit(tan_ntm, fitted, table, tmp_path, monkeypatch):
    """The command, with training that is done at once. `fit.calls` counts the trainings."""

    def trained(texts, settings, checkpoints, verbose, known):
        run.calls += 1
        write(checkpoints.for_run(settings), "hours of work")
        model = other(fitted, settings.seed)
        return replace(
            model, summary=replace(model.summary, documents=len(texts))
        ), fitted._fitted.run(texts)

    def run(*flags):
        status, _, errors = tan_ntm("fit", table, "--out", tmp_path / "model", *flags)
        return errors.splitlines()[-1] if status else "done"

    run.calls = 0
    monkeypatch.setattr(fitting, "fit", trained)
    return run


def other(fitted, seed):
    model = fitted._fitted
    topics = [replace(topic, npmi=seed / 100) for topic in model.summary.topics]
    return replace(model, summary=replace(model.summary, seed=seed, topics=topics))


def written(path, command="transform", overwrite=False):
    output = Output(path, command, overwrite)
    output.require_replaceable()
    with output.writing() as draft:
        draft.write_text(command)


def test_only_a_commands_own_untouched_output_is_replaced(tmp_path):
    path = tmp_path / "out.csv"
    written(path)
    written(path)
    with pytest.raises(TanNtmError, match="--overwrite"):
        written(path, "keywords extract")
    path.chmod(0o444)
    with pytest.raises(TanNtmError, match="read-only"):
        written(path)
    path.chmod(0o600)
    path.write_text("edited")
    with pytest.raises(TanNtmError, match="--overwrite"):
        written(path)
    assert contents(tmp_path) == {"out.csv": b"edited"}
    written(path, overwrite=True)
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("transform", 0o600)


def test_a_file_saved_during_the_work_is_kept_and_a_link_stays_one(tmp_path):
    def work():
        with Output(tmp_path / "a.csv", "transform").writing() as draft:
            draft.write_text("ours")
            write(tmp_path / "a.csv", "theirs")

    with pytest.raises(TanNtmError):
        work()
    assert contents(tmp_path) == {"a.csv": b"theirs"}
    (tmp_path / "link.csv").symlink_to("a.csv")
    written(tmp_path / "link.csv", overwrite=True)
    assert (tmp_path / "a.csv").read_text() == "transform"


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("transform version-1", "a.xlsx"),
        ("report version-1", "a.html"),
        ("sweep", "a.png"),
        ("keyphrases generate tagger-1-gsm", "a.csv"),
        ("keywords extract extractor-1-lsa", "a.csv"),
        ("keywords surprisal extractor-1-lsa", "a.csv"),
    ],
)
def test_every_command_leaves_another_file_alone(
    tan_ntm, table, tmp_path, monkeypatch, command, name
):
    monkeypatch.chdir(ROOT / "tests/saved")
    status, _, errors = tan_ntm(*command.split(), table, "--out", write(tmp_path / name, "mine"))
    assert (status, "--overwrite" in errors, (tmp_path / name).read_text()) == (1, True, "mine")


@pytest.mark.parametrize("work", ["name", "edit"])
def test_a_refit_keeps_the_users_work_unless_told(fit, tan_ntm, tmp_path, work):
    model = tmp_path / "model"
    assert (fit(), fit("--seed", 1)) == ("done", "done")
    if work == "name":
        tan_ntm("topics", model, "--rename", "0=Food")
    else:
        write(model / "labelled.csv", (model / "labelled.csv").read_bytes() + b"checked")
    (model / "labelled.csv").chmod(0o600)
    before = contents(model)
    assert "--overwrite" in fit("--seed", 2)
    assert (fit.calls, contents(model)) == (2, before)
    assert fit("--seed", 2, "--overwrite") == "done"
    assert (len(contents(model)), TOPIC_FOLDER.summary(model).seed) == (10, 2)
    assert stat.S_IMODE((model / "labelled.csv").stat().st_mode) == 0o600


def test_the_table_can_be_written_again_with_new_names(fit, tan_ntm, table, tmp_path):
    model = tmp_path / "model"
    fit()
    tan_ntm("topics", model, "--rename", "0=Food")
    assert tan_ntm("transform", model, table, "--out", model / "labelled.csv")[0] == 0
    assert b"Food" in contents(model)["labelled.csv"]


def test_an_edit_reads_the_remembered_columns_as_the_fit_did(fit, tan_ntm, table, tmp_path):
    rows = [[text, "ab"[n % 2], "1,250"] for n, text in enumerate(reviews(20)[0])]
    write(table, csv_text([["text", "shop", "kg"], *rows], delimiter=";"))
    assert fit("--group-by", 2, "--value-column", "kg") == "done"
    labelled = tmp_path / "model/labelled.csv"
    write(labelled, csv_text(["checked", *row] for row in csv_rows(labelled)))
    tan_ntm("topics", labelled.parent, "--merge", "0,1")
    page = (labelled.parent / "report.html").read_text()
    assert ("By shop" in page, "The overall mean is 1.25." in page) == (True, True)


def test_python_saves_the_same_model_beside_its_table_and_another_never(fit, fitted, tmp_path):
    model = tmp_path / "model"
    fit("--seed", 1)
    TopicModel.load(model).rename({0: "Food"}).save(model)
    assert all(b"Food" in contents(model)[name] for name in ("labelled.csv", "report.html"))
    with pytest.raises(TanNtmError, match="named"):
        fitted.save(model)
    fitted.save(model, overwrite=True)
    assert len(contents(model)) == 7


def test_a_second_fit_and_an_impossible_folder_are_refused_before_training(fit, tmp_path):
    with locked(tmp_path / ".model.lock"):
        assert "Another fit is writing" in fit()
    assert "Cannot write" in fit("--out", write(tmp_path / "file", "") / "model")
    assert fit.calls == 0


def test_a_fit_that_fails_to_write_its_table_keeps_the_old_folder_and_its_checkpoint(
    fit, tmp_path, monkeypatch
):
    def full(*arguments):
        raise OSError(28, "No space left on device")

    fit()
    before = contents(tmp_path / "model")
    monkeypatch.setattr("tan_ntm_tf.apps.topics.report.labelled_table.write_table", full)
    assert "No space" in fit("--seed", 1)
    assert contents(tmp_path / "model") == before
    assert len(contents(tmp_path / ".model.checkpoints")) == 1


@pytest.mark.parametrize("has_old", [False, True])
def test_a_kill_at_any_point_of_a_save_leaves_one_whole_model(
    fitted, tmp_path, monkeypatch, has_old
):
    """A kill leaves the folder as it is at that moment, so it is copied before every change."""
    model, moments = tmp_path / "model", []

    def save(path, seed):
        names = ("labelled.csv", "report.html")
        writers = dict.fromkeys(names, lambda draft: draft.write_text(str(seed)))
        network = SimpleNamespace(parts=lambda: {"attention": str(seed).encode()})
        TOPIC_FOLDER.save(
            replace(other(fitted, seed), network=network, fit_scorer=None), path, writers=writers
        )

    def watched(change):
        def run(path, *arguments, **options):
            moments.append(shutil.copytree(model, tmp_path / str(len(moments))))
            return change(path, *arguments, **options)

        return run

    if has_old:
        save(model, 1)
    moments.append(tmp_path / "unused")
    with monkeypatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, watched(getattr(Path, name)))
        save(model, 2)

    seen = set()
    for moment in moments[1:]:
        files = contents(moment)
        seed = json.loads(files.get("model.json", "{}")).get("seed")
        assert {files.get("labelled.csv"), files.get("report.html")} <= {None, str(seed).encode()}
        if seed:
            TOPIC_FOLDER.open(moment)
            files = contents(moment)
            assert files["labelled.csv"] == files["report.html"] == str(seed).encode()
        seen.add(seed)
        save(moment, 3)
        assert len(contents(moment)) == 7
    assert seen == {1 if has_old else None, 2}


STOPPED = """
import os, sys
from tan_ntm_tf import cli
from tan_ntm_tf.apps.topics.report import labelled_table
labels, number = labelled_table.labels, int(sys.argv.pop())
def until_stopped(*arguments):
    yield from labels(*arguments)
    os.kill(os.getpid(), number)
labelled_table.labels = until_stopped
cli.run()
"""


def test_a_stopped_command_leaves_no_copy_of_the_documents(saved, table, tan_ntm, tmp_path):
    out, scratch = tmp_path / "out" / "a.xlsx", tmp_path / "scratch"
    scratch.mkdir()
    arguments = ["transform", str(saved), str(table), "--out", str(out)]

    def stopped_by(number):
        command = [sys.executable, "-c", STOPPED, *arguments, str(number)]
        environment = {**os.environ, "TMPDIR": str(scratch)}
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True).returncode

    assert stopped_by(signal.SIGTERM) == 143
    assert [*out.parent.iterdir(), *scratch.iterdir()] == []
    assert (stopped_by(signal.SIGKILL), len(contents(out.parent))) == (-9, 1)
    running = write(out.with_name(f".{os.getppid()}.a.xlsx"), "another command's draft")
    assert tan_ntm(*arguments)[0] == 0
    assert {*out.parent.iterdir()} == {out, running}


def test_opening_a_folder_removes_the_hidden_copies_that_a_killed_save_left(saved, tmp_path):
    folder = shutil.copytree(saved, tmp_path / "model")
    before = contents(folder)
    for name in (".new.labelled.csv", ".123..new.report.html"):
        write(folder / name, "the documents")
    with locked(folder / ".lock"):
        TOPIC_FOLDER.summary(folder)
        assert (folder / ".new.labelled.csv").exists()
    TOPIC_FOLDER.summary(folder)
    assert contents(folder) == before
