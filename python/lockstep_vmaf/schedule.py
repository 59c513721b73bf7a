"""Turns pairs into Ray tasks, and their chunks into results. Ray places the tasks, and repeats those it loses."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from . import Error, Options, Result, chunks, cuts, worker
from .manifest import Pair

_LONGEST_LADDER = 8  # bounds a worker's decoders, and so its memory
_LEAST_BACKLOG = 64  # of tasks; waiting ones are what makes a cluster grow


@dataclass(frozen=True)
class Tasks:
    options: Options
    chunk_frames: int | None
    cpus: int
    gpus: float
    folder: str | None  # where relative paths in the options start


@dataclass(eq=False)
class _Ladder:
    pairs: list[Pair]
    running: set["ray.ObjectRef[Any]"] = field(default_factory=set)
    chunk_count: int = 0  # none until it is divided
    chunks: list[bytes] = field(default_factory=list)

    def videos(self) -> tuple[str, list[str]]:
        return str(self.pairs[0].reference), [str(pair.distorted) for pair in self.pairs]

    def share(self) -> Fraction:
        """How many pairs each chunk is worth."""
        return Fraction(len(self.pairs), max(self.chunk_count, 1))


def _ladders(pairs: Iterable[Pair]) -> Iterator[_Ladder]:
    by_reference: dict[Path | str, list[Pair]] = {}
    for pair in pairs:
        by_reference.setdefault(pair.reference, []).append(pair)
    for group in by_reference.values():
        for start in range(0, len(group), _LONGEST_LADDER):
            yield _Ladder(group[start : start + _LONGEST_LADDER])


def _message(error: Exception) -> str:
    cause = error.cause if isinstance(error, RayTaskError) else error
    return str(cause) if isinstance(cause, Error) else f"{type(cause).__name__}: {cause}"


class Schedule:
    """`show` hears how many pairs are done, parts of one included."""

    def __init__(self, pairs: Iterable[Pair], tasks: Tasks, show: Callable[[float], None]) -> None:
        self._tasks = tasks
        self._show = show
        self._done = Fraction()
        self._remote = ray.remote(worker.call)
        # On a GPU, Ray gives each task a new process, since a driver reads its visible devices only once.
        self._remote_chunk = ray.remote(num_cpus=tasks.cpus, num_gpus=tasks.gpus)(worker.call_on_gpu if tasks.gpus else worker.call)
        self._waiting = deque(_ladders(pairs))
        self._running: dict[ray.ObjectRef[Any], _Ladder] = {}

    def run(self) -> Generator[tuple[Pair, Result | str], None, None]:
        """Each pair as it ends, with its result or the reason that it has none."""
        try:
            while self._waiting or self._running:
                self._admit()
                (task,), _ = ray.wait(list(self._running))
                ladder = self._running.pop(task)
                ladder.running.remove(task)
                try:
                    results = self._accept(ladder, ray.get(task))
                except (Error, RayError) as error:
                    yield from self._abandon(ladder, _message(error))
                else:
                    yield from zip(ladder.pairs, results, strict=False)
        finally:
            for task in self._running:
                ray.cancel(task)

    def _advance(self, pairs: Fraction | int) -> None:
        self._done += pairs
        self._show(float(self._done))

    def _workers(self) -> int:
        """How many chunks the cluster can score at once, as it is now."""
        found = ray.cluster_resources()
        needs = {"CPU": self._tasks.cpus, "GPU": self._tasks.gpus}
        return min(int(found.get(resource, 0) / needed) for resource, needed in needs.items() if needed)

    def _admit(self) -> None:
        if not self._waiting:
            return
        backlog = max(_LEAST_BACKLOG, 2 * self._workers())
        frames = self._tasks.chunk_frames or cuts.shortest_chunk(on_gpu=self._tasks.gpus > 0)
        while self._waiting and len(self._running) < backlog:
            self._start(self._waiting.popleft(), self._remote, chunks.divide, frames)

    def _start(self, ladder: _Ladder, remote: Any, function: Callable[..., object], *arguments: int | None) -> None:
        task = remote.remote(function, self._tasks.folder, self._tasks.options, *ladder.videos(), *arguments)
        ladder.running.add(task)
        self._running[task] = ladder

    def _accept(self, ladder: _Ladder, value: bytes | list[cuts.Range]) -> list[Result]:
        if not isinstance(value, bytes):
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
            return worker.call(chunks.merge_ladder, None, {}, ladder.chunks)
        except Error as error:
            if error.code != "chunks_matched_differently":
                raise
        # One chunk has seen a shift, a crop or a colour that another could not. A single chunk sees all.
        self._advance(-len(ladder.pairs))
        ladder.chunks.clear()
        return self._accept(ladder, [(0, None)])

    def _abandon(self, ladder: _Ladder, message: str) -> Iterator[tuple[Pair, str]]:
        for task in ladder.running:
            ray.cancel(task)
            del self._running[task]
        self._advance(-ladder.share() * len(ladder.chunks))
        if len(ladder.pairs) > 1:  # one bad rendition must not cost the others their scores
            self._waiting.extendleft(_Ladder([pair]) for pair in reversed(ladder.pairs))
        else:
            self._advance(1)
            yield ladder.pairs[0], message
