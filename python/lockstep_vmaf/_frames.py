"""Converts arrays to the form in which the extension takes frames. The extension checks their shapes and types."""

from typing import Any, NamedTuple

import numpy as np

from .marks import Marked, Marking

# These are DLPack's device types kDLCUDA and kDLCUDAManaged.
_CUDA_MEMORY = (2, 13)
# The kernels run after CUDA's legacy default stream, which DLPack has the producer synchronise with its own.
_DEFAULT_STREAM = 1


class Tags(NamedTuple):
    """Holds what PyAV or Pillow knows of a frame. Colours have FFmpeg's names, and are empty if unknown."""

    full_range: bool | None = None
    matrix: str = ""
    primaries: str = ""
    transfer: str = ""
    interlaced: bool = False
    time: int | None = None
    time_base: tuple[int, int] | None = None
    frame_rate: float | None = None
    sample_aspect: float | None = None
    codec: str = ""


class Frames(NamedTuple):
    name: str
    arrays: list[Any]
    marking: Marking
    bitdepth: int | None
    layout: str
    bgr: bool
    data_range: tuple[float, float] | None
    tags: Tags | None


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack_device__")


def frames_of(name: str, mark: Marked, tags: Tags | None = None) -> Frames:
    """Exports `mark.frames`, which must be an array or a tuple of arrays."""
    is_tuple = isinstance(mark.frames, tuple)
    arrays = [_exported(name, array) for array in (mark.frames if is_tuple else [mark.frames])]
    if len(arrays) > 1 and mark.marking == Marking.LUMA:
        raise TypeError(f"{name} is a tuple of planes, and luma() takes only the first; give frames as a list")
    if len(arrays) == 1 and mark.marking == Marking.YUV:
        raise TypeError(f"{name} is one array, and yuv() takes a tuple (y, u, v)")
    unmarked_tuple = Marking.TUPLE if len(arrays) > 1 else Marking.LUMA
    marking = unmarked_tuple if is_tuple and mark.marking == Marking.NONE else mark.marking
    return Frames(name, arrays, marking, mark.bitdepth, mark.layout, mark.bgr, mark.data_range, tags)


def _exported(name: str, array: Any) -> Any:
    if isinstance(array, np.ndarray):
        ready = array.dtype.isnative and array.flags.aligned
        return array if ready else array.astype(array.dtype.newbyteorder("="))
    if not is_array(array):
        raise TypeError(
            f"{name} is a tuple, and so planes, but it holds a {type(array).__name__}; give frames as an iterator"
        )
    # PyTorch exports no tensor that is part of a graph, and no score has a gradient.
    if getattr(array, "requires_grad", False):
        array = array.detach()
    if array.__dlpack_device__()[0] in _CUDA_MEMORY:
        return array.__dlpack__(stream=_DEFAULT_STREAM)
    return array.__dlpack__()
