"""Brings the files of format 1 into the present format, without scoring.

They do not say which model or version made them. But their fingerprint is a digest of the version, the options and the
videos, so a file whose fingerprint can be computed again was made with this run's options.
"""

import json
import logging
import math
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import Error, _files, _native, fingerprint
from .manifest import Pair
from .options import file_words
from .outcome import Outcome, collection_of, statistics
from .settings import CommandLine, Model, Settings
from .store import Store, qualified_columns
from .stored_files import (
    FORMAT,
    FramesFile,
    first_name,
    format_of,
    frames_name,
    read_table,
)

_log = logging.getLogger(__name__)

_SET_ASIDE = "unidentified"
_MODEL_WITHOUT_KEY = re.compile(r"^--model=(?!(.*:)?\s*(version|path)\s*=)")
# These read the notes of the versions that wrote format 1, whose wording can no longer change.
_CHOSEN_MODEL = re.compile(r"(?:-m auto|PQ video): (\S+) suits ")
_RESIZED = re.compile(r'" is (cropped|scaled) from \d+x\d+ to (\d+)x(\d+)')


def migrate(store: Store, pairs: Iterable[Pair], command_line: CommandLine) -> None:
    """Files that other options made are tried again in each run, since a later one may have those options."""
    names = {file.name for file in store.files()}
    waiting = [file for file in store.read_folder(_SET_ASIDE) if first_name(file.name) not in names]
    waiting += [file for file in store.files() if file.outcome.version is None]
    if not waiting:
        return
    known_pairs = {frames_name(pair): pair for pair in pairs}
    last_run = _last_run(store)
    set_aside = 0
    for file in waiting:
        name = first_name(file.name)
        pair = known_pairs.get(name) or _pair_in(store.folder / file.name)
        if outcome := _identify(file, pair, store.folder, command_line):
            _convert(store, file, outcome)
        elif file.name != name or file.format == FORMAT:
            continue
        elif name in last_run and all(last_run[name].get(key) == mean for key, mean in _means(file.outcome).items()):
            _convert(store, file, replace(file.outcome, models=_unknown_models(file)))
        else:
            (store.folder / _SET_ASIDE).mkdir(exist_ok=True)
            (store.folder / name).replace(store.folder / _SET_ASIDE / Path(name).name)
            store.remove(file)
            set_aside += 1
    if set_aside:
        _log.warning(
            'nothing tells which models made %d files of earlier runs, so they have moved from frames/ to "%s"; '
            "a run with their options brings them back",
            set_aside,
            store.folder / _SET_ASIDE,
        )


def _convert(store: Store, file: FramesFile, outcome: Outcome) -> None:
    converted = replace(file, name=first_name(file.name), outcome=outcome, format=FORMAT)
    if converted.name == file.name:
        store.put(converted, file.read_frames(store.folder))
    else:  # It comes back to a folder where its plain names may belong to another model.
        store.put(replace(converted, columns=qualified_columns(converted)), file.read_frames(store.folder))
        (store.folder / file.name).unlink()


def _last_run(store: Store) -> dict[str, dict[str, Any]]:
    """Returns the means in pooled.parquet for each file.

    Those files share their options, even if the options are unknown.
    """
    if format_of(store.pooled_path) != 1:
        return {}
    table = read_table(store.pooled_path)
    means = [name for name in table.column_names if name.endswith("_mean")]
    return {row["frames_file"]: row for row in table.select(["frames_file", *means]).to_pylist()}


def _means(outcome: Outcome) -> dict[str, float]:
    return {name: value for name, value in outcome.scores.items() if name.endswith("_mean") and not math.isnan(value)}


def _pair_in(path: Path) -> Pair:
    table = read_table(path, list(Pair._fields))
    return Pair(*(Path(table[column][0].as_py()) for column in Pair._fields))


def _chosen_model(outcome: Outcome) -> str | None:
    return next((found[1] for note in outcome.notes if (found := _CHOSEN_MODEL.match(note))), None)


def _unknown_models(file: FramesFile) -> dict[str, Model]:
    of_metrics = tuple(_native.output_names())
    names = dict.fromkeys(collection_of(score) for score in file.columns if not score.startswith(of_metrics))
    chosen = _chosen_model(file.outcome)
    return {
        name: {"source": "", "adjustments": [], "id": f"unknown:{chosen}" if chosen else "unknown"} for name in names
    }


def _identify(file: FramesFile, pair: Pair, folder: Path, command_line: CommandLine) -> Outcome | None:
    """Returns the whole outcome, if the command line's options made the file from the videos as they are now."""
    try:
        settings = command_line.settings()
        version = next(
            (version for version, found in _fingerprints(pair, command_line) if found == file.outcome.fingerprint), None
        )
        if version is None:
            return None
        renewed = fingerprint.of_pair(pair, settings.options, settings.fingerprint)
    except Error:
        return None
    frames = file.read_frames(folder)
    chosen = _chosen_model(file.outcome)
    sources = {name: source for name, source, _ in settings.requests if name in file.columns}
    is_default = not any(word.startswith(("--model=", "--aom_ctc=", "--nflx_ctc=")) for word in settings.words)
    sources |= {name: chosen for name, source in sources.items() if chosen and (source == "auto" or is_default)}
    outcome = replace(
        file.outcome,
        fingerprint=renewed,
        version=version,
        models=settings.models(sources),
        scores=statistics({score: frames[score].to_numpy() for score in file.columns}) | file.outcome.scores,
    )
    return _with_video(outcome, pair, settings)


def _fingerprints(pair: Pair, command_line: CommandLine) -> Iterator[tuple[str, str]]:
    """Yields the fingerprint that each version of format 1 gave the pair with these options."""
    hardware = ("threads", "backend", "device", "sessions")
    options = {name: value for name, value in sorted(command_line.options.items()) if name not in hardware}
    words = file_words(options)
    settings = command_line.settings()
    files = fingerprint.sizes_and_times(pair, settings.options)
    models = [digest for _, digest in settings.model_files]
    yield ("0.2.0", fingerprint.digest([fingerprint.digest(["0.2.0", words, models]), *files]))

    # This version spelt the option `model` with its key, and knew only the files that the options name.
    named = file_words({name: value for name, value in options.items() if name != "flags"})
    words[: len(named)] = [_MODEL_WITHOUT_KEY.sub("--model=version=", word) for word in named]
    sources = [source for _, source, _ in settings.requests]
    models = [digest for path, digest in settings.model_files if path in sources]
    files = [fingerprint.size_and_time(str(video)) for video in pair]
    yield ("0.1.0", fingerprint.digest([fingerprint.digest(["0.1.0", words, models]), *files]))


def _with_video(outcome: Outcome, pair: Pair, settings: Settings) -> Outcome:
    """Adds what the distorted video's packets and the notes tell."""
    steps = [int(word.partition("=")[2]) for word in settings.words if word.startswith("--subsample=")]
    subsample = max(steps[-1], 1) if steps else 1
    outcome = replace(outcome, subsample=subsample, length=outcome.frames if subsample == 1 else None)
    try:
        video = json.loads(_native.describe_encode(*_files.request(*pair, settings.options), 0, sys.maxsize))
    except Error:  # The scores stand even if this version would refuse the video.
        return outcome
    # The bitrate is that of the frames that were scored, and the file does not say which they were unless they are all.
    is_whole = -(-video.get("frames", 0) // subsample) == outcome.frames
    # A video is cropped before it is scaled.
    resized = sorted(
        found.groups() for note in outcome.notes if (found := _RESIZED.match(note.removeprefix(f'"{pair.distorted}')))
    )
    width, height = map(int, resized[-1][1:]) if resized else (video["width"], video["height"])
    return replace(
        outcome,
        codec=video["codec"],
        width=video["width"],
        height=video["height"],
        bitrate=(video.get("bitrate") or None) if is_whole else None,
        scored_width=width,
        scored_height=height,
    )
