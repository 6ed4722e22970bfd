"""Lends this machine to a cluster: a worker for each GPU, or one for the processor."""

import asyncio
import logging
import os
from pathlib import Path

from reproduce.briefing import say
from reproduce.cluster import GPU, load_distributed
from reproduce.slots import gpu_shares, thread_limits
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.training import devices

PATIENCE = 120  # seconds to wait for the scheduler


def main(address: str, jobs: int | None, data_dir: Path | None, out: Path) -> int:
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
    import dask

    # In place of dask's own: one thread, and a heap that is trimmed in every step.
    dask.config.set({"distributed.nanny.pre-spawn-environ": thread_limits(count)})
    nannies = [
        distributed.Nanny(
            address,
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
