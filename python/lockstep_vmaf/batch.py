"""Implements the command vmaf-batch, which scores the pairs of a manifest with Ray."""

import argparse
import logging
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import NoReturn

from . import Error, UsageError
from .manifest import ManifestError

# These exit statuses are the same as those of vmaf.
_WRONG_COMMAND_LINE, _SOME_FAILED, _CANNOT_RUN = 1, 234, 255
# Shells report a process that a signal has stopped as this plus the signal's number.
_SIGNAL_STATUS = 128


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see --help")


def _parser() -> _Parser:
    parser = _Parser(
        prog="vmaf-batch",
        usage="%(prog)s MANIFEST -o FOLDER [FLAG]... [-- VMAF_FLAG...]",
        description="Scores every pair of a manifest with Ray, into Parquet files. A rerun skips finished pairs.",
        epilog="The flags of vmaf for inputs, models and metrics follow --, as in: -- -m auto --feature psnr",
    )
    add = parser.add_argument
    add(
        "manifest",
        metavar="MANIFEST",
        help="a CSV file with the columns reference and distorted, and perhaps model, flags and your own",
    )
    add(
        "-o", "--output", metavar="FOLDER", required=True, help="gets pooled.parquet and frames/; vmaf compare reads it"
    )
    add("--address", help="the Ray cluster to join, as HOST:PORT or auto (default: start a local Ray)")
    add("--workers", type=int, metavar="N", help="the number of workers of a local Ray (default: as many as fit)")
    add("--cpus", type=int, default=1, metavar="N", help="the CPUs for each worker (default: 1)")
    add(
        "--gpus", type=float, default=0, metavar="SHARE", help="the GPUs for each worker: 1, or 0.5 for two on each GPU"
    )
    add(
        "--chunk_frames",
        type=int,
        metavar="N",
        help="the frames in each task (default: to suit the batch and the cluster)",
    )
    add("--keep_old", action="store_true", help="skip the pairs that another version has scored, too")
    add("-q", "--quiet", action="store_true", help="no progress bar and no totals")
    return parser


def _run(words: list[str]) -> int:
    own = words.index("--") if "--" in words else len(words)
    arguments, unknown = _parser().parse_known_args(words[:own])
    if unknown:
        raise UsageError(f"unknown argument {unknown[0]!r}; the flags of vmaf go after --")

    try:
        from tqdm.contrib.logging import logging_redirect_tqdm

        from .ray import Workers, score_manifest
    except ModuleNotFoundError as error:
        raise Error(
            f"a batch needs Ray and other packages, and {error.name} is missing; in the folder of the release's wheels, "
            "type: pip install --find-links . 'lockstep-vmaf[ray]'"
        ) from None

    with logging_redirect_tqdm():
        batch = score_manifest(
            arguments.manifest,
            arguments.output,
            workers=Workers(arguments.address, arguments.workers, arguments.cpus, arguments.gpus),
            chunk_frames=arguments.chunk_frames,
            progress=not arguments.quiet,
            keep_old=arguments.keep_old,
            flags=words[own + 1 :],
        )
    if not arguments.quiet:
        totals = f"{batch.scored} scored, {batch.skipped} finished earlier, {len(batch.failures)} failed"
        print(f"{totals}, {len(batch.warnings)} with warnings" if batch.warnings else totals, file=sys.stderr)
    return _SOME_FAILED if batch.failures else 0


def main(words: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="vmaf-batch: %(message)s")
    stopped_by: int = signal.SIGINT

    # Ray replaces the exception with a KeyboardInterrupt of its own, so the exception cannot carry the signal.
    def interrupt(number: int, _frame: FrameType | None) -> NoReturn:
        nonlocal stopped_by
        stopped_by = number
        raise KeyboardInterrupt

    earlier_handler = signal.signal(signal.SIGTERM, interrupt)
    try:
        return _run(list(sys.argv[1:] if words is None else words))
    except (Error, ManifestError, OSError) as error:
        print(f"vmaf-batch: {error}", file=sys.stderr)
        return _WRONG_COMMAND_LINE if isinstance(error, UsageError) else _CANNOT_RUN
    except KeyboardInterrupt:
        print("vmaf-batch: stopped; the same command goes on from here", file=sys.stderr)
        return _SIGNAL_STATUS + stopped_by
    finally:
        signal.signal(signal.SIGTERM, earlier_handler)


if __name__ == "__main__":
    sys.exit(main())
