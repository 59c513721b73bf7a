"""Scores many videos on many workers, with the scores of a single run. docs/scale.md is its manual."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Unpack

import pyarrow as pa
import ray
from tqdm import tqdm

from . import Error, Options, UsageError, _files, _native, check_options, fingerprint
from .cluster import connected
from .manifest import Pair, absolute, read_manifest
from .options import StrPath, file_words
from .schedule import Schedule, Tasks
from .store import Outcome, Store

__all__ = ["Batch", "Workers", "score_manifest"]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """Where tasks run, and what each reserves."""

    address: str | None = None  # of a cluster; without one, a local Ray is started
    count: int | None = None  # of a local Ray's workers; by default they fill the machine
    cpus: int = 1
    gpus: float = 0  # 0.5 puts two workers on each GPU

    def __post_init__(self) -> None:
        if self.cpus < 1 or (self.count is not None and self.count < 1):
            raise UsageError("there must be at least one worker, with at least one CPU")
        if not (self.gpus == 0 or 0.001 <= self.gpus <= 1):
            raise UsageError(f"a worker takes one GPU or a part of one, not {self.gpus:g}")
        if self.address is not None and self.count is not None:
            raise UsageError("a cluster decides its own number of workers")


@dataclass(frozen=True)
class Batch:
    pooled: pa.Table  # as in pooled.parquet
    scored: int
    skipped: int  # since an earlier run finished them
    failures: dict[Pair, str]
    warnings: dict[Pair, list[str]] = field(default_factory=dict)  # of the pairs that have any, skipped or not


def score_manifest(
    manifest: StrPath | Iterable[tuple[StrPath, StrPath]],
    output: StrPath,
    *,
    workers: Workers | None = None,
    chunk_frames: int | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> Batch:
    """Scores a CSV file's pairs, or (reference, distorted) tuples, into the folder `output`.

    The options are those of `score`. A pair that cannot be scored is logged and listed, and raises nothing.
    """
    if chunk_frames is not None and not 1 <= chunk_frames < 1 << 32:
        raise UsageError(f"a chunk has from 1 to {(1 << 32) - 1} frames, not {chunk_frames}")
    workers = workers or Workers()
    model_files = check_options(**options)
    pairs = _pairs(manifest)
    store = Store(output)
    outcomes: dict[Pair, Outcome] = {}
    failures: dict[Pair, str] = {}

    def fail(pair: Pair, message: str) -> None:
        _log.error('"%s" has no score: %s', pair.distorted, message)
        failures[pair] = message
        outcomes[pair] = Outcome(message)
        store.forget(pair)

    def succeed(pair: Pair, outcome: Outcome) -> None:
        outcomes[pair] = outcome
        for warning in outcome.warnings:
            _log.warning('"%s": %s', pair.distorted, warning)

    wanted: dict[Pair, str] = {}
    of_options = fingerprint.of_options(options, model_files)
    renditions = _renditions(pairs, options)
    store.forget_variants([row for row in pairs if Path(row.distorted).suffix.lower() in (".m3u8", ".mpd")], renditions)
    for pair, (_, problem) in renditions.items():
        try:
            if problem:
                raise problem
            of_pair = fingerprint.of_pair(pair, options, of_options)
        except Error as error:
            fail(pair, str(error))
            continue
        if earlier := store.find(pair, of_pair):
            succeed(pair, earlier)
        else:
            outcomes[pair] = Outcome("the batch was stopped before this pair")
            wanted[pair] = of_pair
    skipped = len(outcomes) - len(wanted) - len(failures)

    def score_wanted() -> None:
        tasks = _tasks(workers, chunk_frames, options, model_files)
        with _progress_bar(len(wanted), progress) as show, closing(Schedule(wanted, tasks, show).run()) as results:
            for pair, result in results:
                if isinstance(result, str):
                    fail(pair, result)
                else:
                    succeed(pair, store.save(pair, renditions[pair].row, wanted[pair], result))

    try:
        if wanted:
            with connected(workers.address, workers.count and workers.count * workers.cpus, with_gpus=workers.gpus > 0) as local:
                if local:
                    _check_room(workers)
                score_wanted()
    finally:
        pooled = store.save_pooled(outcomes)
    warnings = {pair: outcome.warnings for pair, outcome in outcomes.items() if outcome.warnings}
    return Batch(pooled, len(outcomes) - skipped - len(failures), skipped, failures, warnings)


def _pairs(manifest: StrPath | Iterable[tuple[StrPath, StrPath]]) -> list[Pair]:
    if not isinstance(manifest, str | os.PathLike):
        here = Path.cwd()
        return [Pair(absolute(reference, here), absolute(distorted, here)) for reference, distorted in manifest]
    pairs, unused_columns = read_manifest(manifest)
    if unused_columns:
        _log.warning("the manifest's other columns have no effect: %s", ", ".join(map(repr, unused_columns)))
    return pairs


class _Origin(NamedTuple):
    row: Pair
    problem: Error | None = None


def _renditions(pairs: list[Pair], options: Options) -> dict[Pair, _Origin]:
    """Each pair once, with the variants of a master playlist in its place, and any reason not to score it."""
    found: dict[Pair, _Origin] = {}
    for pair in pairs:
        try:
            for video in pair:
                if isinstance(video, str):
                    raise Error(f'"{video}" is a URL, and only local files are read; download it first', code="url")
            videos = _native.list_renditions(*_files.request(*pair, options))
        except Error as error:
            found[pair] = _Origin(pair, error)
        except ValueError as error:  # A path may have a zero byte.
            found[pair] = _Origin(pair, Error(f'cannot open "{pair.reference}" and "{pair.distorted}": {error}'))
        else:
            found |= {Pair(pair.reference, Path(video)): _Origin(pair) for video in videos}
    return found


def _tasks(workers: Workers, chunk_frames: int | None, options: Options, model_files: list[str]) -> Tasks:
    # Left to itself, a worker would take every core and any GPU, reserved or not.
    hardware: Options = {"threads": workers.cpus if workers.cpus > 1 else 0, "backend": "auto" if workers.gpus else "cpu"}
    folder = None if all(map(os.path.isabs, [*model_files, _native.playlist_root(file_words(options)) or "/"])) else os.getcwd()
    return Tasks(hardware | options, chunk_frames, workers.cpus, workers.gpus, folder)


def _check_room(workers: Workers) -> None:
    """A cluster may grow, but a local Ray would wait for ever."""
    for resource, needed in {"CPU": workers.cpus, "GPU": workers.gpus}.items():
        found = ray.cluster_resources().get(resource, 0)
        if found < needed:
            raise Error(f"each worker needs {needed:g} {resource}, but Ray finds {found:g} on this machine")


@contextmanager
def _progress_bar(pairs: int, shown: bool) -> Iterator[Callable[[float], None]]:
    layout = "{percentage:3.0f}%|{bar}| {n:.1f}/{total} pairs [{elapsed}<{remaining}]"
    # Where `disable` is None, only a terminal gets the bar.
    with tqdm(total=pairs, disable=None if shown else True, miniters=0, smoothing=0, bar_format=layout) as bar:

        def show(done: float) -> None:
            bar.n = done
            bar.update(0)

        yield show
