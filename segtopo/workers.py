"""Running one function on many arguments, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed

from segtopo.errors import SegtopoError

Result = TypeVar("Result")


def in_parallel(
    function: Callable[..., Result],
    calls: Sequence[tuple[Any, ...]],
    jobs: int,
    scheduler: str | None,
) -> Iterator[Result]:
    """Results as they finish, in no set order."""
    if not scheduler:
        yield from Parallel(jobs, return_as="generator_unordered")(
            delayed(function)(*call) for call in calls
        )
        return
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise SegtopoError(
            "--scheduler needs Dask; in the checkout, run: pip install '.[dask]'"
        ) from None
    try:
        client = Client(scheduler, timeout=15)
    except (OSError, ValueError) as error:
        raise SegtopoError(f"no Dask scheduler answers at {scheduler}") from error
    with client:
        # Each task carries its own arguments, so the scheduler can rerun it if a worker is lost.
        tasks = as_completed([client.submit(function, *call, pure=False) for call in calls])
        try:
            yield from (task.result() for task in tasks)
        except KilledWorker as error:
            raise SegtopoError(
                "one task brought down several workers in turn; give them more memory"
            ) from error
