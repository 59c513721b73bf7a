"""Makes small videos with the ffmpeg command, and scores them with the real vmaf command."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

FRAMES = 40
H264 = "-c:v libx264 -preset veryfast -crf 24"
HEVC = "-c:v libx265 -preset ultrafast -crf 12 -x265-params log-level=none:pools=1"
EXACT = "bicubic+accurate_rnd+bitexact"  # The default scaler has the samples of these flags.
LOSSLESS = "-c:v ffv1"

# PSNR changes with any sample of a pair, and motion with the order of the reference's frames.
METRICS = "-n --feature psnr --feature motion"


@dataclass
class Run:
    status: int
    log: str
    said: str

    def column(self, name: str) -> list[float]:
        header, *rows = (line.split(",") for line in self.log.splitlines())
        return [float(row[header.index(name)]) for row in rows]


class VideoTest(unittest.TestCase):
    """Each class has a folder with ref.y4m, 160x96 at 23.976 fps, and its encodes ref.mp4 and dis.mp4."""

    folder: ClassVar[Path]
    maxDiff = 2000

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        cls.ffmpeg(
            f"-f lavfi -i testsrc2=160x96:r=24000/1001,scroll=h=0.02,trim=end_frame={FRAMES}",
            "ref.y4m",
            "-c:v libx264 -preset veryfast -crf 8 ref.mp4",
            f"{H264} dis.mp4",
        )

    @classmethod
    def ffmpeg(cls, source: str, *outputs: str) -> None:
        """One process makes all the outputs, each frame for frame. `source` is a file, or options."""
        words = shlex.split(source if source.startswith("-") else f"-i {source}")
        for output in outputs:
            words += shlex.split(f"-fps_mode passthrough -strict -1 -threads 1 {output}")
        subprocess.run([os.environ["FFMPEG"], "-v", "error", "-nostdin", "-y", *words], cwd=cls.folder, check=True)

    def vmaf(self, arguments: str, metrics: str = METRICS, stdin: str | None = None) -> Run:
        output = "" if " -o " in arguments else "-o -"
        return self.command(f"--backend cpu --threads 4 --csv --precision max {metrics} {output} {arguments}", stdin)

    def command(self, line: str, stdin: str | None = None) -> Run:
        words = shlex.split(line)
        piped = (self.folder / stdin).read_bytes() if stdin else b""
        done = subprocess.run(
            [os.environ["VMAF"], *words], cwd=self.folder, input=piped, capture_output=True, check=False, timeout=120
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode())

    def score(self, arguments: str, *phrases: str, metrics: str = METRICS, stdin: str | None = None) -> Run:
        """Asserts that the run succeeds, prints each phrase once, and prints nothing else."""
        run = self.vmaf(arguments, metrics, stdin)
        self.assertEqual(run.status, 0, run.said)
        for phrase in phrases:
            self.assertEqual(run.said.count(phrase), 1, f"{phrase}: {run.said}")
        for line in filter(None, run.said.splitlines()):
            self.assertTrue(any(phrase in line for phrase in phrases), line)
        return run

    def same(self, arguments: str, clean: str, *phrases: str, metrics: str = METRICS) -> None:
        expected = self.vmaf(clean, metrics)
        self.assertEqual(expected.status, 0, expected.said)
        self.assertEqual(self.score(arguments, *phrases, metrics=metrics).log, expected.log)

    def identical(self, arguments: str, frames: int, *phrases: str) -> None:
        """Asserts that every frame is paired with its own copy."""
        self.assertEqual(self.score(arguments, *phrases).column("psnr_y"), [60.0] * frames)

    def summary(self, arguments: str, stdin: str | None = None) -> list[dict]:
        """Returns each rendition's part of the summary, from a run that must succeed."""
        run = self.vmaf(f"{arguments} --summary summary.json -o {{name}}.csv", stdin=stdin)
        self.assertEqual(run.status, 0, run.said)
        return json.loads((self.folder / "summary.json").read_text())["renditions"]

    def refused(self, arguments: str, *phrases: str, stdin: str | None = None) -> None:
        run = self.vmaf(arguments, stdin=stdin)
        self.assertGreater(run.status, 0, run.said)
        self.assertEqual(run.log, "")
        for phrase in phrases:
            self.assertIn(phrase, run.said)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def join(self, result: str, *parts: str) -> None:
        (self.folder / result).write_bytes(b"".join((self.folder / part).read_bytes() for part in parts))
