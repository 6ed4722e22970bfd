"""`--scheduler` sends jobs to a dask.distributed cluster, and `worker.sh` lends it a machine."""

import asyncio
import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType

from reproduce.engine.messages import say
from reproduce.engine.processes import Submit, call_apart, gpu_shares, thread_limits
from tan_ntm_tf import devices
from tan_ntm_tf.errors import TanNtmError

GPU = {"GPU": 1}  # what a worker with one offers, and what a run then asks for

PATIENCE = 120  # seconds to wait for the scheduler


def load_distributed() -> ModuleType:
    try:
        import distributed
    except ImportError as error:
        raise TanNtmError(
            "A cluster needs dask.distributed. Run `bash reproduce/launch.sh install`."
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


def lend(address: str, jobs: int | None, data_dir: Path | None, out: Path) -> int:
    """A worker for each GPU, or one for the processor."""
    os.environ["TAN_NTM_RUNS"] = str(out.absolute())
    if data_dir:
        os.environ["TAN_NTM_DATA"] = str(data_dir.absolute())
    try:
        asyncio.run(_serve(address, jobs or devices.count_gpus() or 1))
    except (OSError, ValueError, RuntimeError) as error:
        raise TanNtmError(
            f"Cannot join a scheduler at {address} ({error}). Check the address, as in "
            "tcp://HOST:8786, and that `dask scheduler` is running."
        ) from error
    return 0


async def _serve(address: str, count: int) -> None:
    """A nanny starts its worker again if that dies."""
    distributed = load_distributed()
    # In place of dask's own: one thread, and a heap that is trimmed in every step.
    import_module("dask").config.set({"distributed.nanny.pre-spawn-environ": thread_limits(count)})
    # Without a host, a nanny's worker would take code to run on every interface.
    towards_scheduler = distributed.utils.get_ip(distributed.comm.get_address_host(address))
    nannies = [
        distributed.Nanny(
            address,
            host=distributed.comm.unparse_host_port(towards_scheduler),  # brackets for IPv6
            nthreads=1,
            env=gpu,
            resources=GPU if gpu else None,
            memory_limit=0,  # a run cannot spill to disk, so pausing it would not help
            death_timeout=PATIENCE,
            dashboard=False,
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.WARNING,
        )
        for gpu in gpu_shares(count)
    ]
    await asyncio.gather(*(nanny.start() for nanny in nannies))
    say(f"Working for {address}, {count} at a time. Ctrl-C stops.")
    await asyncio.gather(*(nanny.finished() for nanny in nannies))
