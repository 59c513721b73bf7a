"""Turns keyword options into the command's flags, so that one parser reads both."""

import difflib
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from . import _native
from .errors import UsageError

StrPath: TypeAlias = str | os.PathLike[str]


class _CommonOptions(TypedDict, total=False):
    model: StrPath | Sequence[StrPath] | None
    features: str | Sequence[str]
    subsample: int
    aom_ctc: str
    nflx_ctc: str
    bitdepth: int
    backend: str
    device: int | str
    threads: int
    cpumask: int
    strict: bool
    align: bool
    shortest: bool
    as_is: bool
    color_range_ref: str
    color_range_dist: str
    color_primaries_ref: str
    color_primaries_dist: str
    color_trc_ref: str
    color_trc_dist: str
    color_matrix_ref: str
    color_matrix_dist: str
    scaler: str
    display: str | tuple[int, int]


class ArrayOptions(_CommonOptions, total=False):
    """These are the options of a Scorer."""

    frame_rate: float


class Options(_CommonOptions, total=False):
    """These are the options for scoring files."""

    width: int
    height: int
    pixel_format: str
    frame_cnt: int | str
    frame_skip_ref: int | str
    frame_skip_dist: int | str
    stream_ref: int
    stream_dist: int
    playlist_root: StrPath
    pair: Literal["auto", "order", "time"]
    crop: bool
    crop_offset: int
    crop_ref: str
    crop_dist: str
    deinterlace: bool
    no_film_grain: bool
    allow_decode_errors: bool
    hwdec: Literal["auto", "on", "off"]
    sessions: int
    match_from: StrPath
    flags: Sequence[str]


class VideoOptions(Options, ArrayOptions, total=False):
    """These are the options for scoring when at least one video is not a file."""


_RAW_FORMAT = {"width", "height", "pixel_format"}
_FOR_FILES = _RAW_FORMAT | {
    "stream_ref",
    "stream_dist",
    "playlist_root",
    "no_film_grain",
    "allow_decode_errors",
    "hwdec",
    "sessions",
}

# The types above are for editors and type checkers. The extension decides which input flags exist, and which
# of them are switches.
_SWITCHES = {name: kind is bool for name, kind in Options.__annotations__.items()} | _native.input_flags()
_WITH_FILES = {*_SWITCHES, "frame_rate"}
_WITHOUT_FILES = _WITH_FILES - _FOR_FILES


def check_options(**options: Unpack[Options]) -> list[str]:
    """Raises what scoring files with these options would, as far as that does not depend on videos or devices.

    Returns the paths of the model files that they may read, those found through VMAF_MODELS included.
    """
    return _native.check_options(file_words(options))


def file_words(options: Mapping[str, Any]) -> list[str]:
    _check_names(options, _SWITCHES, "arrays")
    return list(_words(options))


def array_settings(options: Mapping[str, Any]) -> tuple[list[str], int | None, float | None]:
    """Returns a Scorer's command-line words, and the bit depth and frame rate of its arrays."""
    _check_names(options, ArrayOptions.__annotations__, "score()")
    return video_settings(options, has_files=False)


def video_settings(options: Mapping[str, Any], has_files: bool) -> tuple[list[str], int | None, float | None]:
    """Returns the words, bit depth and frame rate for `score`, when at least one video is not a file."""
    _check_names(options, _WITH_FILES if has_files else _WITHOUT_FILES, "files")
    rest = dict(options)
    depth, rate = checked_depth(options.get("bitdepth")), rest.pop("frame_rate", None)
    if _RAW_FORMAT.isdisjoint(options):
        rest.pop("bitdepth", None)
    if rate is not None and not 0 < rate < float("inf"):
        raise UsageError(f"frame_rate must be above 0, not {rate!r}")
    return list(_words(rest)), depth, rate and float(rate)


def checked_depth(depth: int | None) -> int | None:
    if depth is not None and depth not in range(8, 17):
        raise UsageError(f"bitdepth must be 8 to 16, not {depth!r}")
    return depth and int(depth)


# The command has flags for these outputs, and a result has methods.
_WRITERS = {"output": "write_log", "summary": "write_summary", "html": "write_report"}


def _check_names(options: Mapping[str, Any], known: Collection[str], others: str) -> None:
    for name in options:
        if name in known:
            continue
        if name in _WITH_FILES:
            raise TypeError(f"the option {name!r} is only for {others}")
        if name in ("data_range", "layout", "order"):
            raise TypeError(f"{name} describes one video; give each as lockstep_vmaf.rgb(frames, {name}=...)")
        if name in _WRITERS:
            raise TypeError(f"there is no option {name!r}; call {_WRITERS[name]}(path) on the result")
        nearest = difflib.get_close_matches(name, known, 1)
        hint = f"the nearest is {nearest[0]}" if nearest else f"the options are {', '.join(sorted(known))}"
        raise TypeError(f"there is no option {name!r}; {hint}")


def _words(options: Mapping[str, Any]) -> Iterator[str]:
    # Raw flags go last, so that they win.
    for name, value in sorted(options.items(), key=lambda item: item[0] == "flags"):
        if name == "model":
            models = [] if value is None else each(value)
            yield from [f"--model={_model(model)}" for model in models] or ["--no_prediction"]
        elif value is None:
            continue
        elif name == "features":
            yield from (f"--feature={feature}" for feature in each(value))
        elif name == "flags":
            if isinstance(value, str):
                raise TypeError("flags is a list of words, as from shlex.split()")
            yield from value
        elif _SWITCHES[name]:
            if value not in (True, False):
                raise TypeError(f"{name} is True or False, not {value!r}")
            yield from [f"--{name}"] if value else []
        else:
            yield f"--{name}={_text(name, value)}"


def each(value: Any) -> list[Any]:
    """Takes one text or path, or several."""
    if isinstance(value, Mapping):  # Iterating over it would silently drop its values.
        raise TypeError(
            'give a list, not a mapping, and options as text, as in "psnr:enable_apsnr=true" or "vmaf_v0.6.1:name=tv"'
        )
    return [value] if isinstance(value, str | os.PathLike) else list(value)


def _model(model: StrPath) -> str:
    if isinstance(model, str) and re.search(r"(^|:)\s*(version|path)\s*=", model):
        return model
    if isinstance(model, str) and not model.lower().endswith(".json"):
        return model
    return f'path="{os.fspath(model)}"'


def _text(name: str, value: Any) -> str:
    if name == "display" and not isinstance(value, str):
        return "x".join(map(str, value))
    # The command wraps masks to 32 bits, as libvmaf does.
    if hasattr(value, "__index__") and not 0 <= value < 2**32:
        raise UsageError(f"{name} must be from 0 to {2**32 - 1}, not {value}")
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
