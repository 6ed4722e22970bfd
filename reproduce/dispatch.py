"""Where jobs run: in this process, side by side, or on a cluster. Their records end up here."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import AbstractContextManager
from functools import partial

from reproduce.cluster import on_cluster
from reproduce.inputs import Inputs
from reproduce.jobs import Job
from reproduce.options import Options
from reproduce.records import Record
from reproduce.reuse import NotRunError, only_reusing, recorded
from reproduce.slots import Submit, side_by_side
from tan_ntm_tf.errors import TanNtmError

Outcome = Callable[[], Record]  # gives a job's record, or raises what stopped it


def outcomes(
    jobs: Sequence[Job], inputs: Inputs, options: Options
) -> Generator[tuple[Job, Outcome]]:
    """In the order in which they end."""
    # The peers are timed against each other, so they take turns on one machine.
    if options.script == "peers" or not (options.scheduler or options.jobs > 1):
        yield from ((job, partial(job.run, inputs, options.out)) for job in jobs)
        return

    # This also fetches and prepares the data once, before several processes want it.
    pending: list[tuple[Job, NotRunError]] = []
    for job in jobs:
        try:
            with only_reusing():
                job.run(inputs, options.out)
        except NotRunError as not_run:
            pending.append((job, not_run))
            continue
        except Exception:  # raised again by the outcome
            pass
        yield job, partial(_reused, job, inputs, options)
    if not pending:
        return

    vectors = options.vectors and options.vectors.absolute()
    folders = (None, None) if options.scheduler else (inputs.data_folder, options.out)
    with _workers(options) as submit:
        running = {
            submit(job.run_apart, inputs.profile, vectors, *folders): (job, wanted)
            for job, wanted in pending
        }
        for future in as_completed(running):
            job, wanted = running[future]
            yield job, partial(_received, future, wanted)


def _workers(options: Options) -> AbstractContextManager[Submit]:
    return on_cluster(options.scheduler) if options.scheduler else side_by_side(options.jobs)


def _reused(job: Job, inputs: Inputs, options: Options) -> Record:
    with only_reusing():
        return job.run(inputs, options.out)


def _received(future: Future[Record], wanted: NotRunError) -> Record:
    record = future.result()
    if other := [name for name, value in wanted.identity.items() if record.get(name) != value]:
        raise TanNtmError(
            f"A worker ran {wanted.title} with other {' and '.join(other)}, so its record was not "
            "kept. Give every machine the same commit and the same data."
        )
    return recorded(wanted.path, wanted.identity, wanted.title, lambda: (record, None))
