"""Turns pairs into Ray tasks, and their chunks into results. Ray places the tasks, and repeats those it loses."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from . import Error, Options, Result, _native, chunks, cuts, worker
from .settings import Job, Settings

_LONGEST_LADDER = 8  # This bounds a worker's decoders, and so its memory.
_LEAST_BACKLOG = 64  # At least this many tasks are submitted, since waiting ones make a cluster grow.


@dataclass(frozen=True)
class Tasks:
    chunk_frames: int | None
    cpus: int
    gpus: float

    def options(self, settings: Settings) -> Options:
        # Left to itself, a worker would take every core and any GPU, reserved or not.
        return {
            "threads": self.cpus if self.cpus > 1 else 0,
            "backend": "auto" if self.gpus else "cpu",
            "flags": settings.words,
        }


@dataclass(eq=False)
class _Ladder:
    jobs: list[Job]  # They share their reference and their settings.
    running: set["ray.ObjectRef[Any]"] = field(default_factory=set)
    chunk_count: int = 0  # This is 0 until the ladder has been divided.
    chunks: list[bytes] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # Merged results wait here for their bitrates.

    def videos(self) -> tuple[str, list[str]]:
        return str(self.jobs[0].pair.reference), [str(job.pair.distorted) for job in self.jobs]

    def share(self) -> Fraction:
        """Returns how many pairs each chunk is worth."""
        return Fraction(len(self.jobs), max(self.chunk_count, 1))


def _folder(settings: Settings) -> str | None:
    """Returns the folder where the settings' relative paths start, or None if all are absolute."""
    paths = [*(path for path, _ in settings.model_files), _native.playlist_root(settings.words) or "/"]
    return None if all(map(os.path.isabs, paths)) else os.getcwd()


def _ladders(jobs: Iterable[Job]) -> Iterator[_Ladder]:
    groups: dict[tuple[Path | str, Settings], list[Job]] = {}
    for job in jobs:
        groups.setdefault((job.pair.reference, job.settings), []).append(job)
    for group in groups.values():
        for start in range(0, len(group), _LONGEST_LADDER):
            yield _Ladder(group[start : start + _LONGEST_LADDER])


def _message(error: Exception) -> str:
    cause = error.cause if isinstance(error, RayTaskError) else error
    return str(cause) if isinstance(cause, Error) else f"{type(cause).__name__}: {cause}"


class Schedule:
    """Runs a batch's jobs on Ray. `show` is called with the number of finished pairs, which may be fractional."""

    def __init__(self, jobs: Iterable[Job], tasks: Tasks, show: Callable[[float], None]) -> None:
        self._tasks = tasks
        self._show = show
        self._done = Fraction()
        self._remote = ray.remote(worker.call)
        # On a GPU, Ray gives each task a new process, since a driver reads its visible devices only once.
        self._remote_chunk = ray.remote(num_cpus=tasks.cpus, num_gpus=tasks.gpus)(
            worker.call_on_gpu if tasks.gpus else worker.call
        )
        self._waiting = deque(_ladders(jobs))
        self._running: dict[ray.ObjectRef[Any], _Ladder] = {}

    def run(self) -> Generator[tuple[Job, Result | str], None, None]:
        """Yields each job as it ends, with its result or the reason that it has none."""
        try:
            while self._waiting or self._running:
                self._start_waiting()
                (task,), _ = ray.wait(list(self._running))
                ladder = self._running.pop(task)
                ladder.running.remove(task)
                try:
                    results = self._accept(ladder, ray.get(task))
                except (Error, RayError) as error:
                    yield from self._abandon(ladder, _message(error))
                else:
                    yield from zip(ladder.jobs, results, strict=False)
        finally:
            for task in self._running:
                ray.cancel(task)

    def _advance(self, pairs: Fraction | int) -> None:
        self._done += pairs
        self._show(float(self._done))

    def _workers(self) -> int:
        """Returns how many chunks the cluster can score at once, as it is now."""
        found = ray.cluster_resources()
        needs = {"CPU": self._tasks.cpus, "GPU": self._tasks.gpus}
        return min(int(found.get(resource, 0) / needed) for resource, needed in needs.items() if needed)

    def _start_waiting(self) -> None:
        if not self._waiting:
            return
        backlog = max(_LEAST_BACKLOG, 2 * self._workers())
        frames = self._tasks.chunk_frames or cuts.shortest_chunk(on_gpu=self._tasks.gpus > 0)
        while self._waiting and len(self._running) < backlog:
            self._start(self._waiting.popleft(), self._remote, chunks.divide, frames)

    def _start(self, ladder: _Ladder, remote: Any, function: Callable[..., object], *arguments: object) -> None:
        settings = ladder.jobs[0].settings
        task = remote.remote(function, _folder(settings), self._tasks.options(settings), *ladder.videos(), *arguments)
        ladder.running.add(task)
        self._running[task] = ladder

    def _accept(self, ladder: _Ladder, value: list[cuts.Range] | bytes | dict[int, float]) -> list[Result]:
        """Takes the value of a ladder's task: first its ranges, then its chunks, and then perhaps its bitrates."""
        if isinstance(value, dict):
            return [
                replace(result, bitrate=value.get(index) or result.bitrate)
                for index, result in enumerate(ladder.results)
            ]
        if isinstance(value, list):
            if self._tasks.chunk_frames is None:
                uncut = 1 + len(self._waiting) + sum(not other.chunk_count for other in self._running.values())
                value = cuts.coarsened(value, self._workers(), uncut)
            ladder.chunk_count = len(value)
            for first, end in value:
                self._start(ladder, self._remote_chunk, chunks.score_chunk, first, end)
            return []
        ladder.chunks.append(value)
        self._advance(ladder.share())
        return [] if ladder.running else self._merge(ladder)

    def _merge(self, ladder: _Ladder) -> list[Result]:
        try:
            return self._with_bitrates(ladder, worker.call(chunks.merge_ladder, None, {}, ladder.chunks))
        except Error as error:
            if error.code != "chunks_matched_differently":
                raise
        # One chunk has seen a shift, a crop or a colour that another could not. A single chunk sees all.
        self._advance(-len(ladder.jobs))
        ladder.chunks.clear()
        return self._accept(ladder, [(0, None)])

    def _with_bitrates(self, ladder: _Ladder, results: list[Result]) -> list[Result]:
        """Starts a task that measures exact bitrates, where needed.

        A merge only estimates them, since each chunk counts what it read to seek, and that would move a BD-rate.
        """
        spans = {
            index: (result.frame_map[0].distorted, result.frame_map[-1].distorted + result.frame_map[-1].length)
            for index, result in enumerate(results)
            if result.bitrate
        }
        if ladder.chunk_count == 1 or not spans:
            return results
        ladder.results = results
        self._start(ladder, self._remote, worker.measure_bitrates, spans)
        return []

    def _abandon(self, ladder: _Ladder, message: str) -> Iterator[tuple[Job, str]]:
        for task in ladder.running:
            ray.cancel(task)
            del self._running[task]
        self._advance(-ladder.share() * len(ladder.chunks))
        if len(ladder.jobs) > 1:  # Each is retried alone, so that one bad rendition does not fail the others.
            self._waiting.extendleft(_Ladder([job]) for job in reversed(ladder.jobs))
        else:
            self._advance(1)
            yield ladder.jobs[0], message
