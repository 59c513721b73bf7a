"""Runs the command named by the variable VMAF in a folder of its own, on videos whose scores are known."""

import json
import math
import os
import pty
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

VMAF = os.environ["VMAF"]
SIDE = 32
PAIR = ["-r", "ref.y4m", "-d", "dis.y4m"]

# Its score is psnr_y, so that a frame that is n levels off scores psnr(n).
MODEL = {
    "model_dict": {
        "model_type": "LIBSVMNUSVR",
        "norm_type": "none",
        "feature_names": ["psnr_y"],
        "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:1\n",
    }
}


def psnr(error: int) -> float:
    return 20 * math.log10(255 / error)


def header(side: int = SIDE, rate: str = "F10:1") -> bytes:
    return f"YUV4MPEG2 W{side} H{side} {rate} Ip C420\n".encode()


def flat_frame(luma: int, side: int = SIDE, blue: int = 128, red: int = 128) -> bytes:
    return b"FRAME\n" + bytes([luma]) * side**2 + bytes([blue]) * (side**2 // 4) + bytes([red]) * (side**2 // 4)


def give_up(lack: str) -> NoReturn:
    """Ends as skipped, or as failed where every tool is required."""
    print(f"skipped: {lack}")
    sys.exit(1 if os.environ.get("LOCKSTEP_REQUIRE_TOOLS") else 77)


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "model.json").write_text(json.dumps(MODEL))

    def write_video(self, name: str, levels: Iterable[int], side: int = SIDE, rate: str = "F10:1") -> None:
        (self.folder / name).write_bytes(header(side, rate) + b"".join(flat_frame(luma, side) for luma in levels))

    def write_pair(self, errors: list[int], side: int = SIDE, rate: str = "F10:1") -> None:
        self.write_video("ref.y4m", [100] * len(errors), side, rate)
        self.write_video("dis.y4m", [100 + error for error in errors], side, rate)

    def ffmpeg(self, line: str) -> None:
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *line.split()], cwd=self.folder, check=True)

    def vmaf(self, *words: str, status: int = 0, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        run = subprocess.run([VMAF, *words], cwd=self.folder, input=stdin, capture_output=True, check=False)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def refusal(self, *words: str, status: int) -> str:
        return self.vmaf(*words, status=status).stderr.decode()

    def on_terminal(self, *words: str) -> str:
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as screen, subprocess.Popen([VMAF, *words], cwd=self.folder, stdout=subprocess.DEVNULL, stderr=theirs):
            os.close(theirs)
            shown = b""
            try:
                while block := screen.read(4096):
                    shown += block
            except OSError:  # how Linux ends a terminal's text
                pass
        return shown.decode().replace("\r\n", "\n")

    def read_json(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes())
