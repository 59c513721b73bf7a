"""--jsonl, and what Ctrl-C and SIGTERM leave of it."""

import json
import signal
import subprocess
import time
import unittest
from typing import Any

from support import PAIR, VMAF, CommandTest, flat_frame, header

SCORES = ["-m", "path=model.json", "--feature", "motion"]

# Motion shrinks from frame to frame, so a frame that is wrongly taken for the last gets another motion2.
LEVELS = [20 + sum(range(20 - frame, 20)) for frame in range(20)]


class StreamingTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_video("ref.y4m", LEVELS)
        self.write_video("dis.y4m", [level + 3 for level in LEVELS])

    def lines(self, name: str) -> list[Any]:
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]

    def test_lines_have_the_logs_scores(self) -> None:
        for more in [[], ["--subsample", "3", "--precision", "max"]]:
            self.vmaf(*PAIR, *SCORES, *more, "--jsonl", "frames.jsonl", "--json", "-o", "log.json")
            expected = [
                {"rendition": "dis", "time": frame["frameNum"] / 10, **frame}
                for frame in self.read_json("log.json")["frames"]
            ]
            self.assertEqual(self.lines("frames.jsonl"), expected)

    def test_destinations(self) -> None:
        printed = self.vmaf(*PAIR, "--jsonl", *SCORES).stdout
        self.assertEqual(printed.count(b"\n"), 20)
        self.assertEqual(self.vmaf(*PAIR, *SCORES, "--jsonl", "-o", "log").stderr, b"")
        self.assertEqual((self.folder / "log").read_bytes(), printed)

        ladder = [*PAIR, "-d", "ref.y4m", *SCORES]
        self.vmaf(*ladder, "--jsonl={name}.jsonl")
        self.assertEqual((self.folder / "dis.jsonl").read_bytes(), printed)
        self.vmaf(*ladder, "--jsonl", "both")
        self.assertCountEqual(self.lines("both"), self.lines("dis.jsonl") + self.lines("ref.jsonl"))

        self.assertIn("--jsonl FILE", self.refusal(*PAIR, *SCORES, "--jsonl", "--csv", "-o", "log", status=1))
        self.assertIn("overwrite the input", self.refusal(*PAIR, *SCORES, "--jsonl", "ref.y4m", status=255))
        self.assertIn("No space left", self.refusal(*PAIR, *SCORES, "--jsonl", "/dev/full", status=234))

    def test_a_signal_leaves_the_finished_frames_and_no_other(self) -> None:
        self.vmaf(*PAIR, *SCORES, "--jsonl", "whole")
        decided = [{**line, "rendition": "stdin"} for line in self.lines("whole")[:9]]
        words = [VMAF, "-r", "ref.y4m", "-d", "-", *SCORES, "--threads", "4", "--summary", "summary", "--jsonl", "cut"]
        signal.signal(signal.SIGINT, signal.default_int_handler)  # an ignored signal would be inherited
        for number, writer_ends_too in [(signal.SIGINT, True), (signal.SIGINT, False), (signal.SIGTERM, False)]:
            (self.folder / "cut").write_bytes(b"")
            with subprocess.Popen(words, cwd=self.folder, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as run:
                assert run.stdin and run.stderr
                run.stdin.write(header() + b"".join(flat_frame(level + 3) for level in LEVELS[:10]))
                run.stdin.flush()
                deadline = time.monotonic() + 60
                while (self.folder / "cut").read_bytes().count(b"\n") < 9:
                    self.assertLess(time.monotonic(), deadline, "frames are held back while the pipe stalls")
                    time.sleep(0.02)
                run.send_signal(number)
                if writer_ends_too:
                    run.stdin.close()
                self.assertEqual(run.wait(60), -number)
                self.assertIn(b"interrupted", run.stderr.read())
            self.assertEqual(self.lines("cut"), decided)
            self.assertFalse((self.folder / "summary").exists())


if __name__ == "__main__":
    unittest.main()
