"""Predictors that are no dense matrix: sparse ones, and factors. R reads the same files."""

from pathlib import Path
from typing import Any

import numpy as np


def write_sparse(n: int, p: int, entries: int, rng: np.random.Generator, folder: Path) -> Any:
    """Each row has one entry in each run of columns. In a run, the first ones are the commonest.

    With more columns than rows, the runs lengthen so that the columns are as uneven as words are.
    """
    edges = np.arange(entries + 1) * (p // entries)
    if p > n:
        edges = np.geomspace(1, p - 4 * entries, entries + 1).astype(int) + 4 * np.arange(
            entries + 1
        )
    columns = edges[:-1] + np.diff(edges) * rng.random((n, entries)) ** 2
    columns.astype(np.int32).tofile(folder / "columns.bin")
    rng.normal(1, 0.5, n * entries).tofile(folder / "values.bin")
    return read_sparse(n, p, folder) @ rng.standard_normal(p) / np.sqrt(entries)


def read_sparse(n: int, p: int, folder: Path) -> Any:
    from scipy import sparse

    columns = np.fromfile(folder / "columns.bin", np.int32)
    starts = np.arange(0, columns.size + 1, columns.size // n, dtype=np.int32)
    return sparse.csr_array((np.fromfile(folder / "values.bin"), columns, starts), (n, p))


def write_factors(n: int, levels: tuple[int, ...], rng: np.random.Generator, folder: Path) -> Any:
    codes = np.array([rng.integers(count, size=n) for count in levels], np.int32)
    codes.tofile(folder / "codes.bin")
    return sum(rng.normal(0, 0.2, count)[own] for count, own in zip(levels, codes, strict=True))


def read_factors(n: int, folder: Path) -> Any:
    import pandas as pd

    codes = np.fromfile(folder / "codes.bin", np.int32).reshape(-1, n)
    return pd.DataFrame({f"f{i}": pd.Categorical(own) for i, own in enumerate(codes)})


def against_first_levels(effects: Any, levels: tuple[int, ...]) -> Any:
    """A coefficient for each level, as the contrasts that ridgelab reports."""
    return np.concatenate([own[1:] - own[0] for own in np.split(effects, np.cumsum(levels)[:-1])])
