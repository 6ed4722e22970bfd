"""`--scheduler`: runs on a dask.distributed cluster."""

import logging
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from reproduce.briefing import say
from reproduce.slots import Submit
from reproduce.workers import call_apart
from tan_ntm_tf.errors import TanNtmError

GPU = {"GPU": 1}  # what a worker with one offers, and what a run then asks for


def load_distributed() -> ModuleType:
    try:
        import distributed
    except ImportError as error:
        raise TanNtmError(
            "A cluster needs dask.distributed. In this clone, run `pip install -e '.[cluster]'`."
        ) from error
    logging.getLogger("distributed").setLevel(logging.WARNING)
    return distributed  # type: ignore[no-any-return]


@contextmanager
def on_cluster(address: str) -> Iterator[Submit]:
    distributed = load_distributed()
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TanNtmError(
            f"No scheduler answers at {address}. Check the address, as in tcp://HOST:8786, and "
            "that `dask scheduler` is running."
        ) from error
    with client:
        if not client.nthreads():
            say(f"Waiting for a worker. Start some with: bash reproduce/worker.sh {address}")
            client.wait_for_workers(1)
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        gpus = sum("GPU" in worker["resources"] for worker in workers)
        say(f"Cluster: {len(workers)} of its workers are ready, {gpus} of them with a GPU.")
        executor = client.get_executor(pure=False, resources=GPU if gpus else None)
        yield lambda *call: executor.submit(call_apart, pickle.dumps(call))
