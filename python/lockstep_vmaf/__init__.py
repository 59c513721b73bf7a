"""VMAF and related video-quality metrics, for files, NumPy arrays and CUDA tensors."""

from . import _native, chunks
from ._arrays import Array, Video
from .errors import Diagnostic, Error, UsageError, VmafWarning
from .options import ArrayOptions, Options, check_options
from .result import Ladder, Result
from .scorer import Scorer
from .scoring import score

__version__ = _native.version
__all__ = [
    "Array",
    "ArrayOptions",
    "Diagnostic",
    "Error",
    "Ladder",
    "Options",
    "Result",
    "Scorer",
    "UsageError",
    "Video",
    "VmafWarning",
    "check_options",
    "chunks",
    "score",
]
