"""Summarises a job's traces on a Dask cluster. Scheduling and retries are Dask's."""

from ._graph import summarize

__all__ = ["summarize"]
