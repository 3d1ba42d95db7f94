"""The questions about a basic-block profile's regions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._options import FilePath, RowOptions
from ._questions import ask
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["markers", "select"]


def markers(
    profile: FilePath,
    *,
    blocks: FilePath | None = None,
    rule: str | None = None,
    length: str | int | None = None,
    warmup: str | int | None = None,
    window: str | None = None,
    out_dir: FilePath | None = None,
    name: str | None = None,
    only: FilePath | None = None,
    **options: Unpack[RowOptions],
) -> Table:
    """The blocks and counts that mark each region's warm-up, start and end."""
    return ask(
        "regions.markers",
        profile,
        options,
        RowOptions,
        blocks=blocks,
        rule=rule,
        length=length,
        warmup=warmup,
        window=window,
        out_dir=out_dir,
        name=name,
        only=only,
    )


def select(
    profile: FilePath,
    *,
    blocks: FilePath | None = None,
    k: int | None = None,
    max_k: int | None = None,
    target_error: str | float | None = None,
    fit_weights: bool = False,
    warmup: str | int | None = None,
    simpoints: FilePath | None = None,
    weights: FilePath | None = None,
    **options: Unpack[RowOptions],
) -> Table:
    """A few weighted regions that stand for the whole profile."""
    return ask(
        "regions.select",
        profile,
        options,
        RowOptions,
        blocks=blocks,
        k=k,
        max_k=max_k,
        target_error=target_error,
        fit_weights=fit_weights,
        warmup=warmup,
        simpoints=simpoints,
        weights=weights,
    )
