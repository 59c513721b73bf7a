"""What the tests of search and ladder share. Every test has its own cache and temporary folder."""

import json
import os
import shlex
import shutil
import subprocess
from unittest import mock

from support import CommandTest, give_up

if not shutil.which("ffmpeg"):
    give_up("there is no ffmpeg")

MODEL = "-m version=vmaf_estimate:name=vmaf"
X264 = "--encoder libx264 --encoder_args '-preset veryfast'"
SCENES = [("testsrc2", "null"), ("mandelbrot", "null"), ("testsrc2", "negate,vflip,scroll=h=0.02"), ("testsrc", "null")]


class EncodingTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "tmp").mkdir()
        self.enterContext(mock.patch.dict(os.environ, TMPDIR=str(self.folder / "tmp"), XDG_CACHE_HOME=str(self.folder / "cache")))
        self.ffmpeg("-f lavfi -i testsrc2=160x96:r=25:d=0.8 source.y4m")

    def tearDown(self):
        self.assertEqual([*(self.folder / "tmp").iterdir(), *self.folder.glob(".vmaf*")], [])

    def write_scenes(self, name, frames):
        graph = "".join(f"{source}=s=160x96:r=25,{then},trim=end_frame={frames},format=yuv420p[s{i}];" for i, (source, then) in enumerate(SCENES))
        self.ffmpeg(f"-lavfi {graph}[s0][s1][s2][s3]concat=n=4 -frames {4 * frames} -c:v libx264 -preset veryfast -crf 4 -g 50 {name}")

    def answer(self, line, status=0):
        return json.loads(self.vmaf(*shlex.split(line), "--summary", "-", status=status).stdout)

    def said(self, line, status):
        return self.refusal(*shlex.split(line), status=status)

    def shell(self, line):
        subprocess.run(line, shell=True, cwd=self.folder, check=True, capture_output=True, stdin=subprocess.DEVNULL)

    def scored(self, line):
        (rendition,) = self.answer(line)["renditions"]
        return rendition

    def write_ffmpeg(self, script):
        """A stand-in, which passes on whatever the script does not take."""
        path = self.folder / "stand-in"
        path.write_text(f'#!/bin/sh\n{script}\nexec ffmpeg "$@"\n')
        path.chmod(0o755)
        return f"--ffmpeg {path}"
