"""A full disk, a closed pipe or a signal gives a reason and a failing status, and leaves earlier outputs whole."""

import os
import resource
import signal
import subprocess
import unittest

from support import PAIR, VMAF, CommandTest, flat_frame, header

OUTPUTS = "-o", "--summary", "--html", "--chunk"
EARLIER = "what an earlier run wrote"


class Outputs(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_pair([1, 2, 3] * 10)
        (self.folder / "output").write_text(EARLIER)
        self.files = list(self.folder.iterdir())

    def start(self, *words, **settings):
        command = [VMAF, "-m", "path=model.json", *words]
        return self.enterContext(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, **settings))

    def assert_failed(self, run, status, reason):
        self.assertIn(reason, run.stderr.read().decode())
        self.assertEqual(run.wait(), status)
        self.assertEqual((self.folder / "output").read_text(), EARLIER)
        self.assertCountEqual(self.folder.iterdir(), self.files)

    def test_a_disk_that_fills_in_mid_file(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for flag in OUTPUTS:
            with self.subTest(flag=flag):
                self.assert_failed(self.start(*PAIR, flag, "output", preexec_fn=limit_files), 234, '"output"')

    def test_a_closed_pipe(self):
        for words in ["-o", "-"], ["--summary", "-"], ["--html", "-"], ["--jsonl", "--summary", "output"]:
            with self.subTest(words=words):
                reader, writer = os.pipe()
                os.close(reader)
                run = self.start(*PAIR, *words, stdout=writer)
                os.close(writer)
                self.assert_failed(run, 234, "Broken pipe")

    def test_a_signal_while_input_is_awaited(self):
        for number in signal.SIGINT, signal.SIGTERM:
            for flag in OUTPUTS:
                with self.subTest(signal=number, flag=flag):
                    words = ["-r", "ref.y4m", "-d", "-", flag, "output"]
                    run = self.start(*words, stdin=subprocess.PIPE, bufsize=0, pipesize=4096)
                    # More than the pipe holds, so that the command is reading by the time it returns.
                    run.stdin.write(header() + flat_frame(101) * 20)
                    run.send_signal(number)
                    self.assert_failed(run, -number, "interrupted")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # in a background job, children would inherit "ignore"
    unittest.main()
