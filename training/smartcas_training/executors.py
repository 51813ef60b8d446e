"""Where measuring runs: on this machine, or on a Dask cluster. Both are an `Executor`."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def open_executor(workers: int, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and how many problems to keep in flight on it.

    Each of its threads supervises a process of its own, in which the methods run.
    """
    if scheduler is None:
        pool = ThreadPoolExecutor(workers)
        try:
            yield pool, workers
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise RuntimeError("a scheduler needs the [dask] extra of smartcas") from None
    with Client(scheduler, set_as_default=False) as client:
        client.wait_for_workers(1, timeout=60)
        yield client.get_executor(pure=False), sum(client.nthreads().values())
