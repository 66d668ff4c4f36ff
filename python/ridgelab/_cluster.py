"""Studies on a Dask cluster."""

from distributed import Client, as_completed

from ridgelab import _core
from ridgelab._core import to_json
from ridgelab._options import File
from ridgelab._progress import Reporter

# Enough that a slow or lost worker holds up little, and few enough that merging costs nothing.
_SHARDS_PER_THREAD = 8


def simulate_on(
    client: Client, study: _core.Study, save: File | None, threads: int | None, report: Reporter
) -> _core.Result:
    if save is not None:
        _core.check_output(study, save)
    # An adaptive cluster has no workers until there are tasks.
    count = _SHARDS_PER_THREAD * max(sum(client.nthreads().values()), 2)
    shards = [to_json({"shard": f"{i + 1}/{count}", "threads": threads or 1}) for i in range(count)]
    futures = client.map(_run_shard, shards, study=study, pure=False)
    finished: list[str] = []
    try:
        for _, shard in as_completed(futures, with_results=True, loop=client.loop):
            finished.append(shard)
            report(len(finished) / count)
    finally:
        client.cancel(futures)
    return _core.merge_shards(finished, save or "")


def _run_shard(arguments: str, study: _core.Study) -> str:
    return _core.run_shard(study, arguments)
