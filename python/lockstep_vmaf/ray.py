"""Scores many videos on many workers, with the scores of a single run. docs/scale.md is its manual."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

import pyarrow as pa
import ray
from tqdm import tqdm

from . import Error, Options, UsageError, __version__, _files, _native, fingerprint
from .cluster import connected
from .manifest import Pair, Row, absolute, read_manifest
from .migration import migrate
from .options import StrPath
from .outcome import Outcome
from .pooled import Entry, save_pooled
from .schedule import Schedule, Tasks
from .settings import CommandLine, Job, Settings
from .store import Store

__all__ = ["Batch", "Workers", "score_manifest"]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Workers:
    """Says where tasks run, and what each reserves."""

    address: str | None = None  # Without a cluster's address, a local Ray is started.
    count: int | None = None  # This is the number of local workers, which by default fill the machine.
    cpus: int = 1
    gpus: float = 0  # A share of 0.5 puts two workers on each GPU.

    def __post_init__(self) -> None:
        if self.cpus < 1 or (self.count is not None and self.count < 1):
            raise UsageError("there must be at least one worker, with at least one CPU")
        if not (self.gpus == 0 or 0.001 <= self.gpus <= 1):
            raise UsageError(f"a worker takes one GPU or a part of one, not {self.gpus:g}")
        if self.address is not None and self.count is not None:
            raise UsageError(
                "a cluster decides its own number of workers; give an address or a number of workers, but not both"
            )


@dataclass(frozen=True)
class Batch:
    pooled: pa.Table  # This is the table of pooled.parquet.
    scored: int
    skipped: int  # This counts the pairs that an earlier run finished.
    failures: dict[Pair, str]
    warnings: dict[Pair, list[str]] = field(default_factory=dict)  # Skipped pairs are included.


def score_manifest(
    manifest: StrPath | Iterable[tuple[StrPath, StrPath]],
    output: StrPath,
    *,
    workers: Workers | None = None,
    chunk_frames: int | None = None,
    progress: bool = True,
    keep_old: bool = False,
    **options: Unpack[Options],
) -> Batch:
    """Scores a CSV file's pairs, or (reference, distorted) tuples, into the folder `output`.

    The options are those of `score`. A pair that cannot be scored is logged and listed, and raises nothing.
    What another version of the package has scored is scored again, since this one may correct it, unless `keep_old`.
    """
    if chunk_frames is not None and not 1 <= chunk_frames < 1 << 32:
        raise UsageError(f"a chunk has from 1 to {(1 << 32) - 1} frames, not {chunk_frames}")
    workers = workers or Workers()
    command_line = CommandLine(options)
    rows, own_columns = _read(manifest, command_line)
    store = Store(output)
    run = _Run(store, rows)
    migrate(store, (job.pair for job in run.origins), command_line)
    run.skip_finished(None if keep_old else __version__)
    skipped = len(run.outcomes)
    try:
        if run.pending:
            with connected(
                workers.address, workers.count and workers.count * workers.cpus, with_gpus=workers.gpus > 0
            ) as local:
                if local:
                    _check_resources(workers)
                run.score(Tasks(chunk_frames, workers.cpus, workers.gpus), progress)
    finally:
        try:
            run.tidy_frames()
        finally:
            pooled = save_pooled(store.pooled_path, run.entries(), own_columns)
    warnings: dict[Pair, list[str]] = {}
    for job, outcome in run.outcomes.items():
        if outcome.warnings:
            warnings[job.pair] = list(dict.fromkeys([*warnings.get(job.pair, []), *outcome.warnings]))
    return Batch(
        pooled, len(run.outcomes) - skipped, skipped, {job.pair: error for job, error in run.errors.items()}, warnings
    )


def _read(
    manifest: StrPath | Iterable[tuple[StrPath, StrPath]], command_line: CommandLine
) -> tuple[list[tuple[Row, Settings]], list[str]]:
    """Returns each row with its settings, and the names of the manifest's own columns."""
    if isinstance(manifest, str | os.PathLike):
        rows, own_columns = read_manifest(manifest)
        return [(row, command_line.settings_for(row, Path(manifest))) for row in rows], own_columns
    here, settings = Path.cwd(), command_line.settings()
    return [
        (Row(Pair(absolute(reference, here), absolute(distorted, here))), settings) for reference, distorted in manifest
    ], []


def _variants(pair: Pair, settings: Settings) -> list[Pair]:
    """Returns a pair for each variant of a master playlist, or else the pair itself."""
    for video in pair:
        if isinstance(video, str):
            raise Error(f'"{video}" is a URL, and only local files are read; download it first', code="url")
    try:
        return [
            Pair(pair.reference, Path(video))
            for video in _native.list_renditions(*_files.request(*pair, settings.options))
        ]
    except Error:
        raise
    except ValueError as error:  # A path may have a zero byte.
        raise Error(f'cannot open "{pair.reference}" and "{pair.distorted}": {error}') from None


class _Run:
    """Tracks the jobs that a manifest asks for, and what has become of each."""

    def __init__(self, store: Store, rows: list[tuple[Row, Settings]]) -> None:
        self._store = store
        self._rows: dict[tuple[Job, Row], None] = {}  # This serves as an ordered set.
        self._playlists = [row.pair for row, _ in rows if Path(row.pair.distorted).suffix.lower() in (".m3u8", ".mpd")]
        self.origins: dict[Job, Pair] = {}  # Each value is the pair as the manifest names it.
        self.pending: dict[Job, str] = {}  # Each value is the job's fingerprint.
        self.outcomes: dict[Job, Outcome] = {}  # Only jobs that have scores are listed.
        self.errors: dict[Job, str] = {}
        for row, settings in rows:
            try:
                pairs = _variants(row.pair, settings)
            except Error as error:
                pairs = [row.pair]
                self._fail(Job(row.pair, settings), str(error))
            for pair in pairs:
                self.origins[Job(pair, settings)] = row.pair
                self._rows[Job(pair, settings), row._replace(pair=pair, line=0)] = None

    def skip_finished(self, version: str | None) -> None:
        self._store.forget_variants(self._playlists, keep=(job.pair for job in self.origins))
        for job in self.origins:
            if job in self.errors:
                continue
            try:
                of_job = fingerprint.of_pair(job.pair, job.settings.options, job.settings.fingerprint)
            except Error as error:
                self._fail(job, str(error))
                continue
            if file := self._store.find(job.pair, of_job, version):
                self._succeed(job, file.outcome)
            else:
                self.pending[job] = of_job
        if old := sum(self._store.find(job.pair, of_job, None) is not None for job, of_job in self.pending.items()):
            _log.warning(
                "%d pairs have the scores of another version, and are scored again; --keep_old would keep them", old
            )

    def score(self, tasks: Tasks, progress: bool) -> None:
        with (
            _progress_bar(len(self.pending), progress) as show,
            closing(Schedule(self.pending, tasks, show).run()) as results,
        ):
            for job, result in results:
                if isinstance(result, str):
                    self._fail(job, result)
                else:
                    outcome = Outcome.of(result, job.settings, self.pending[job])
                    self._store.save(job.pair, self.origins[job], outcome, result)
                    self._succeed(job, outcome)
                del self.pending[job]

    def tidy_frames(self) -> None:
        """A pair that is still to be scored keeps its earlier frames, in case its earlier options come back."""
        for pair in {job.pair for job in self.origins} - {job.pair for job in self.pending}:
            self._store.forget_outdated(pair)
        self._store.arrange()

    def entries(self) -> list[Entry]:
        def entry(job: Job, row: Row) -> Entry:
            if outcome := self.outcomes.get(job):
                return Entry(row, outcome, self._store.find(job.pair, str(outcome.fingerprint), outcome.version))
            return Entry(
                row, Outcome(self.errors.get(job, "the batch was stopped before this pair"), findings=[]), None
            )

        return [entry(job, row) for job, row in self._rows]

    def _fail(self, job: Job, message: str) -> None:
        _log.error('"%s" has no score: %s', job.pair.distorted, message)
        self.errors[job] = message

    def _succeed(self, job: Job, outcome: Outcome) -> None:
        self.outcomes[job] = outcome
        for warning in outcome.warnings:
            _log.warning('"%s": %s', job.pair.distorted, warning)


def _check_resources(workers: Workers) -> None:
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
