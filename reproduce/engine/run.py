"""Runs a script's cells, here or elsewhere, then draws its tables. One failure stops no other."""

import os
import traceback
from collections.abc import Generator, Iterator
from concurrent.futures import Future, as_completed
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from pkgutil import resolve_name

from reproduce.catalogue import ROOT
from reproduce.data.downloads import Download, UnavailableError, default_data_folder
from reproduce.data.inputs import Inputs
from reproduce.engine import messages
from reproduce.engine.cells import Cell, Job
from reproduce.engine.cluster import on_cluster
from reproduce.engine.messages import say
from reproduce.engine.options import Options, Script, Study
from reproduce.engine.processes import side_by_side
from reproduce.paper.trials import TRIALS
from reproduce.records import Record, write_record
from tan_ntm_tf import devices
from tan_ntm_tf.errors import MissingExtraError, TanNtmError, complain
from tan_ntm_tf.files import discard_drafts, write_text
from tan_ntm_tf.training.checkpoint import discard_checkpoint


def run(options: Options) -> int:
    """The exit status: 1 if any cell failed."""
    messages.say_device()
    is_bare = not (options.profile or options.datasets or options.has("search"))
    profile = options.profile or ("paper" if devices.usable_gpu() else "cpu")
    runner = Runner(replace(options, profile=profile))
    downloads = runner.introduce()
    if is_bare and (causes := runner.why_no_data()):
        messages.say_no_data(runner.inputs, downloads, causes)
        runner = Runner(replace(options, profile="demo"))
        runner.introduce()
        runner.run()
        messages.say_not_the_paper()
    else:
        runner.run()
    return int(bool(runner.failures))


def run_cell(cell: Cell) -> Record:
    """A finished run is reused, and a broken one resumes."""
    with cell.claimed():
        if not (record := cell.finished()):
            discard_drafts(cell.checkpoint)
            record = cell.keep(*cell.run(cell.checkpoint))
        discard_checkpoint(cell.checkpoint)
    return record


def run_apart(
    job: Job, profile: str, vectors: Path | None, data_folder: Path | None, out: Path | None
) -> Record:
    """In a worker. Without folders it uses its own, since another machine has other paths."""
    out = out or Path(os.environ.get("TAN_NTM_RUNS", ROOT / "runs"))
    return run_cell(job.cell(Inputs(profile, data_folder or default_data_folder(), out, vectors)))


def receive(cell: Cell, record: Record) -> Record:
    if other := cell.differences(record):
        raise TanNtmError(
            f"A worker ran {cell.title} with other {' and '.join(other)}, so its record was not "
            "kept. Give every machine the same commit and the same data."
        )
    with cell.claimed():
        return cell.finished() or cell.keep(record)


class Runner:
    def __init__(self, options: Options) -> None:
        self.options = options
        data_folder = options.data_dir or default_data_folder()
        self.inputs = Inputs(options.profile or "cpu", data_folder, options.out, options.vectors)
        self.datasets = [*dict.fromkeys(d for s in options.parts for d in options.datasets_of(s))]
        self.failures: set[str] = set()

    def jobs(self, study: Study) -> list[Job]:
        """In order of use: every cell's first seed, 20NG first, before any cell's second."""
        options = self.options
        wanted = {
            (dataset, method)
            for script in options.parts
            if script.study is study and not script.measures
            for dataset, method in product(options.datasets_of(script), options.methods_of(script))
            if study.runs_on(dataset, method)
        }
        flags = options.epochs, options.mirrored, options.bfloat16
        return [
            Job(study.module, dataset, method, seed, trial, *flags)
            for seed, dataset, method in product(options.seeds, self.datasets, study.labels)
            if (dataset, method) in wanted
            for trial in (TRIALS[method] if options.has("search") else [None])
        ]

    def introduce(self) -> list[Download]:
        studies = {script.study.module: script.study for script in self.options.parts}
        jobs = [job for study in studies.values() if not study.is_timed for job in self.jobs(study)]
        methods = [job.method for job in jobs]
        downloads = self.inputs.missing(self.datasets, methods)
        cells = [(job.dataset, job.method) for job in jobs if job.trial is None]
        messages.say_plan(self.inputs.profile, cells, self.options.epochs)
        messages.say_downloads(self.inputs, downloads)
        print(flush=True)
        return downloads

    def why_no_data(self) -> list[str]:
        """Each data set's reason, if not one of them can be fetched."""
        causes = []
        for name in self.datasets:
            try:
                self.inputs.fetch(name)
            except UnavailableError as error:
                causes.append(error.cause)
                continue
            except TanNtmError:
                pass  # a damaged file or a full disk, which its cells will report
            return []
        return causes

    def run(self) -> None:
        """A model is trained once, and serves every table of its study."""
        trained: dict[str, list[Record]] = {}
        has_shown = False
        for script in self.options.parts:
            if not script.measures and script.study.module not in trained:
                trained[script.study.module] = self._train(script)
            if yours := self._measure(script) if script.measures else trained[script.study.module]:
                has_shown = True
                with self._surviving(script.name):
                    self._show(script, yours)
        if has_shown:
            say(f"Records, models, tables and figures are in {self.options.out}")

    def _train(self, script: Script) -> list[Record]:
        """In the order of the jobs, whichever ended first."""
        options, study, jobs = self.options, script.study, self.jobs(script.study)
        ours = script.our_records(options.profile, script.name)
        is_here = study.is_timed or not (options.scheduler or options.jobs > 1)
        records: dict[int, Record] = {}
        waiting: dict[int, Cell] = {}

        def finish(number: int, cell: Cell, record: Record) -> None:
            records[number] = record
            with self._surviving(cell.title):  # without the network, a later run adds them
                if scores := cell.later_scores(record):
                    record |= scores
                    write_record(cell.path, record)
            messages.say_outcome(cell.title, record, study, ours)

        # Planning also fetches and prepares the data once, before several processes want it.
        for number, job in enumerate(jobs):
            with self._surviving(job.name):
                cell = job.cell(self.inputs)
                if is_here or cell.finished():
                    finish(number, cell, run_cell(cell))
                else:
                    waiting[number] = cell
        if waiting:
            with closing(self._send({number: jobs[number] for number in waiting})) as ended:
                for number, future in ended:
                    with self._surviving(jobs[number].name):
                        finish(number, waiting[number], receive(waiting[number], future.result()))
        return [records[number] for number in sorted(records)]

    def _send(self, jobs: dict[int, Job]) -> Generator[tuple[int, Future[Record]]]:
        """To other processes or to a cluster. They come back in the order in which they end."""
        options, inputs = self.options, self.inputs
        folders = (None, None) if options.scheduler else (inputs.data_folder, inputs.out)
        where = inputs.profile, options.vectors and options.vectors.absolute(), *folders
        workers = on_cluster(options.scheduler) if options.scheduler else side_by_side(options.jobs)
        with workers as submit:
            running = {submit(run_apart, job, *where): number for number, job in jobs.items()}
            yield from ((running[future], future) for future in as_completed(running))

    def _measure(self, script: Script) -> list[Record]:
        records, measure = [], resolve_name(str(script.measures))
        for name in self.options.datasets_of(script):
            with self._surviving(f"{script.name}-{name}"):
                records += measure(self.inputs, name, self.options.methods_of(script))
        return records

    def _show(self, script: Script, yours: list[Record]) -> None:
        results, folder = self.options.results(script, yours), self.inputs.out / self.inputs.profile
        print()
        for table in script.tables(results):
            print(table.text())
            table.save(folder / "tables")
        if script.finish:
            resolve_name(script.finish)(results, self.inputs, folder)

    @contextmanager
    def _surviving(self, task: str) -> Iterator[None]:
        """Reports a failure and goes on. Cells that fail for one cause report it once."""
        try:
            yield
        except BrokenPipeError:
            raise
        except MissingExtraError as error:  # the row stays empty, and that is no failure
            say(f"Skipped {task}. {error}")
        except (TanNtmError, OSError) as error:
            if str(error) not in self.failures:
                complain(error)
            self.failures.add(str(error))
        except Exception as error:
            log = self.options.out / "errors" / f"{task}.log"
            with suppress(TanNtmError):
                write_text(log, traceback.format_exc())
            complain(TanNtmError(f"{task} failed with {type(error).__name__}. See {log}."))
            self.failures.add(task)
