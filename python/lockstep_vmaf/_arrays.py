"""Hands the caller's arrays to the extension, which judges their shapes and types."""

from typing import Any, Protocol, TypeAlias

import numpy as np

_CUDA_MEMORY = (2, 13)  # DLPack's kDLCUDA and kDLCUDAManaged
_DEFAULT_STREAM = 1  # CUDA's legacy one, which our copy follows. The producer makes it wait for its own.


class Array(Protocol):
    """A NumPy array, or a tensor of any library with DLPack."""

    def __dlpack_device__(self) -> Any: ...


Video: TypeAlias = Array | tuple[Array] | tuple[Array, Array, Array]
"""Luma alone, or the planes Y, U and V."""


def export(reference: Any, distorted: Any) -> list[tuple[str, list[Any], bool]]:
    """The reference and each distorted video, as its name, its planes, and whether it came as a tuple."""
    if isinstance(reference, list):
        raise TypeError(
            "the reference is a list, which only a ladder of distorted videos can be; "
            "give planes as a tuple, and frames as one array (numpy.stack) or to a Scorer"
        )
    named = [("reference", reference)]
    if isinstance(distorted, list):
        named += [(f"distorted[{index}]", video) for index, video in enumerate(distorted)]
    else:
        named.append(("distorted", distorted))
    return [
        (name, [_export(name, plane) for plane in (video if isinstance(video, tuple) else [video])], isinstance(video, tuple))
        for name, video in named
    ]


def _export(name: str, plane: Any) -> Any:
    if isinstance(plane, np.ndarray):
        ready = plane.dtype.isnative and plane.flags.aligned
        return plane if ready else plane.astype(plane.dtype.newbyteorder("="))
    if not hasattr(plane, "__dlpack_device__"):
        raise TypeError(
            f"{name} is a {type(plane).__name__}; the videos must be all paths, or all NumPy arrays and DLPack tensors"
        )
    if plane.__dlpack_device__()[0] in _CUDA_MEMORY:
        return plane.__dlpack__(stream=_DEFAULT_STREAM)
    return plane.__dlpack__()
