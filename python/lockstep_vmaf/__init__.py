"""VMAF and related video-quality metrics, for files, arrays, iterators of frames and CUDA tensors."""

from . import _native, chunks
from ._native import empty_cache
from .decisions import Comparison, LadderPlan, Search, compare, ladder, search
from .errors import Diagnostic, Error, UsageError, VmafWarning
from .marks import Array, Marked, Video, luma, rgb, yuv
from .options import ArrayOptions, Options, VideoOptions, check_options
from .result import Finding, Ladder, Result, Run
from .scorer import Scorer
from .scoring import score

__version__ = _native.version
__all__ = [
    "Array",
    "ArrayOptions",
    "Comparison",
    "Diagnostic",
    "Error",
    "Finding",
    "Ladder",
    "LadderPlan",
    "Marked",
    "Options",
    "Result",
    "Run",
    "Scorer",
    "Search",
    "UsageError",
    "Video",
    "VideoOptions",
    "VmafWarning",
    "check_options",
    "chunks",
    "compare",
    "empty_cache",
    "ladder",
    "luma",
    "rgb",
    "score",
    "search",
    "yuv",
]
