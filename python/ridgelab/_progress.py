from typing import Any

from ridgelab._options import Progress


class Reporter:
    """Passes the core's progress to the user's function, or to a bar once the work proves long."""

    _bar: Any = None

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def __call__(self, share: float) -> None:
        if callable(self._progress):
            self._progress(share)
        elif self._progress is not False:
            self._draw(share)

    def _draw(self, share: float) -> None:
        if self._bar is None:
            from tqdm.auto import tqdm

            self._bar = tqdm(
                total=1,
                bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
                delay=0 if self._progress else 1,
                disable=False if self._progress else None,
                leave=False,
                miniters=0,
            )
        self._bar.update(share - self._bar.n)
