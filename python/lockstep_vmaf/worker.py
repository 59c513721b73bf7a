"""Defines the tasks of a batch. They have their own module so that a new worker has little to import."""

import json
import warnings
from collections.abc import Callable
from contextlib import chdir, nullcontext
from typing import Any, TypeVar, Unpack

import ray

from . import Error, Options, VmafWarning, _files, _native, gpus

_Value = TypeVar("_Value")


def call(function: Callable[..., _Value], folder: str | None, options: Options, *arguments: Any) -> _Value:
    """Calls a function of videos and options, in the folder where relative paths in the options start, if there are any."""
    with chdir(folder) if folder else nullcontext(), warnings.catch_warnings(action="ignore", category=VmafWarning):
        return function(*arguments, **options)  # The warnings are stored in the chunk instead.


def measure_bitrates(
    reference: str, distorted: list[str], spans: dict[int, tuple[int, int]], **options: Unpack[Options]
) -> dict[int, float]:
    """Returns the bitrates of some renditions by their index in the ladder, each over its span of frames."""
    return {
        index: json.loads(_native.describe_encode(*_files.request(reference, distorted[index], options), *span))[
            "bitrate"
        ]
        for index, span in spans.items()
    }


def call_on_gpu(function: Callable[..., _Value], folder: str | None, options: Options, *arguments: Any) -> _Value:
    """Does what `call` does on the GPU that Ray has reserved for this task, with the first back end that can use it."""
    (ray_id,) = ray.get_runtime_context().get_accelerator_ids()["GPU"]
    reasons = []
    for placed in gpus.ways_to_use(ray_id, options):
        try:
            return call(function, folder, placed, *arguments)
        except Error as error:
            if error.code not in ("device_unsupported", "no_usable_gpu"):
                raise
            reasons.append(str(error))
    reason = "; ".join(reasons) or "no allowed back end finds it; see vmaf --list-devices on that node"
    raise Error(f"a worker cannot use Ray's GPU {ray_id}: {reason}", code="no_usable_gpu")
