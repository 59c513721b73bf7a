"""Runs the command that VMAF names in a terminal, where Wine gives a program of Windows its console."""

import json
import os
import pty
import re
import select
import signal
import subprocess
import tempfile
import termios
import threading
import time
import unittest
from pathlib import Path

HEADER = b"YUV4MPEG2 W64 H64 F25:1 C420jpeg\n"
FRAME = b"FRAME\n" + bytes(range(16, 208)) * 32
PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, folder, *arguments, standard_input=None):
        self.shown = b""
        self.process, self.screen = pty.fork()
        if self.process == 0:
            os.chdir(folder)
            termios.tcsetwinsize(0, (25, 200))
            if standard_input:
                os.dup2(os.open(standard_input, os.O_RDONLY), 0)
            os.execv(os.environ["VMAF"], ["vmaf", *arguments])

    def text(self):
        """Wine draws with escape codes, and skips over spaces with them too."""
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\s", "", self.shown.decode(errors="replace"))

    def wait_for(self, wanted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wanted.replace(" ", "") not in self.text():
            try:
                if not select.select([self.screen], [], [], max(0, deadline - time.monotonic()))[0]:
                    raise TimeoutError
                self.shown += os.read(self.screen, 4096)
            except OSError:
                os.kill(self.process, signal.SIGKILL)
                raise AssertionError(f"{wanted!r} is not in {self.shown!r}") from None

    def status(self):
        status = os.waitstatus_to_exitcode(os.waitpid(self.process, 0)[1])
        os.close(self.screen)
        return status


class Console(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "reference.y4m").write_bytes(HEADER + FRAME * 100)

    def interrupt_stalled_run(self, flag, name):
        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        finished = threading.Event()
        self.addCleanup(finished.set)

        def write():
            with pipe.open("r+b", buffering=0) as file:
                file.write(HEADER + FRAME * 50)
                finished.wait()

        threading.Thread(target=write, daemon=True).start()
        terminal = Terminal(self.folder, "-r", "reference.y4m", "-d", "-", flag, name, standard_input="pipe")
        terminal.wait_for("fps")
        log, deadline = self.folder / name, time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and not (log.exists() and log.stat().st_size > 0):
            time.sleep(0.05)
        os.write(terminal.screen, b"\x03")
        terminal.wait_for("interrupted")
        self.assertNotEqual(terminal.status(), 0)

    def test_the_progress_bar(self):
        terminal = Terminal(self.folder, "-r", "reference.y4m", "-d", "reference.y4m")
        terminal.wait_for("100/100 frames")
        self.assertEqual(terminal.status(), 0)

    def test_a_name_is_shown_as_it_was_typed(self):
        terminal = Terminal(self.folder, "-r", "reference.y4m", "-d", "vidéo_видео.mp4")
        terminal.wait_for("vidéo_видео.mp4")
        self.assertEqual(terminal.status(), 255)

    def test_the_pipes_and_files_of_a_shell(self):
        line = 'cat reference.y4m | "$VMAF" --backend cpu -r - -d reference.y4m --csv -o - >log.csv'
        subprocess.run(["sh", "-c", line], cwd=self.folder, timeout=PATIENCE_SECONDS, check=True)
        self.assertEqual(len((self.folder / "log.csv").read_text().splitlines()), 101)

    def test_ctrl_c_leaves_the_earlier_log(self):
        (self.folder / "log.json").write_text("earlier")
        self.interrupt_stalled_run("-o", "log.json")
        self.assertEqual((self.folder / "log.json").read_text(), "earlier")
        self.assertCountEqual(os.listdir(self.folder), ["log.json", "pipe", "reference.y4m"])

    def test_ctrl_c_leaves_whole_lines_in_a_streamed_log(self):
        self.interrupt_stalled_run("--jsonl", "frames.jsonl")
        lines = (self.folder / "frames.jsonl").read_text().splitlines()
        self.assertGreater(len([json.loads(line) for line in lines]), 0)


if __name__ == "__main__":
    unittest.main()
