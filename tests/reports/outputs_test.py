"""Where results go, and what they never replace."""

import fcntl
import os
import shutil
import signal
import struct
import subprocess
import termios
import time
import unittest

from support import PAIR, VMAF, CommandTest

WITH_MODEL = [*PAIR, "-m", "model.json"]


class OutputsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_pair([1, 2, 3])

    def test_the_extension_names_the_format(self):
        for name, start in {"a.JSON": "{\n", "a.csv": "Frame,", "a.Sub": "{0}{1}", "a.xml": "<VMAF", "a.json.txt": "<VMAF"}.items():
            self.vmaf(*WITH_MODEL, "-o", name)
            self.assertTrue((self.folder / name).read_text().startswith(start), name)

    def test_no_video_is_replaced(self):
        videos = {
            "other.y4m": (self.folder / "dis.y4m").read_bytes(),
            "renamed.json": (self.folder / "dis.y4m").read_bytes(),
            "flat.yuv": b"d" * 1536,
            "stream": b"\0\0\0\1\x67" + bytes(range(256)),
            "other.m3u8": b"#EXTM3U\n",
        }
        for name, content in videos.items():
            (self.folder / name).write_bytes(content)
            for flag in ["-o", "--summary", "--html", "--jsonl", "--chunk"]:
                self.assertIn("[would_overwrite]", self.refusal(*WITH_MODEL, flag, name, status=255))
            self.assertEqual((self.folder / name).read_bytes(), content)

    def test_earlier_outputs_are_replaced(self):
        (self.folder / "saved.csv").write_bytes("Frame,vmaf\n".encode("utf-16"))
        self.vmaf(*WITH_MODEL, "-o", "saved.csv")
        for flag in ["--chunk", "--chunk", "--html", "-o", "--summary"]:
            self.vmaf(*WITH_MODEL, flag, "result")

    def test_renditions_of_one_name_are_told_apart(self):
        videos = {"x/low/a.y4m": "x_low_a", "y/low/a.y4m": "y_low_a", "x/b.y4m": "x_b", "y/b.y4m": "y_b", "c.y4m": "c.y4m", "c.vid": "c.vid"}
        for path in videos:
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.folder / "dis.y4m", self.folder / path)
        self.vmaf(*WITH_MODEL, "-d", *videos, "-o", "{name}.csv")
        self.assertCountEqual([path.stem for path in self.folder.glob("*.csv")], ["dis", *videos.values()])

    def test_a_metric_beside_a_model_is_printed(self):
        words = [*PAIR, "-m", "vmaf_estimate", "--feature", "psnr:enable_chroma=false", "--feature", "vif:egl=1"]
        printed = self.vmaf(*words).stderr.decode()
        scales = [f"integer_vif_scale{scale}_egl_1" for scale in range(4)]
        self.assertEqual([line.split(":")[0] for line in printed.splitlines()], ["vmaf_estimate", "psnr_y", *scales])
        self.vmaf(*words, "--chunk", "part")
        self.assertEqual(self.vmaf("merge", "part").stderr.decode(), printed)

    def test_one_sigterm_ends_a_run_whose_pipe_is_full(self):
        self.write_pair([1] * 3000)
        for flags in [["--jsonl"], ["-o", "-"]]:
            reader, writer = os.pipe()
            size = fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
            with subprocess.Popen([VMAF, *WITH_MODEL, *flags], cwd=self.folder, stdout=writer, stderr=writer) as run:
                try:
                    while struct.unpack("i", fcntl.ioctl(reader, termios.FIONREAD, bytes(4)))[0] < size - 200:
                        self.assertIsNone(run.poll())
                        time.sleep(0.02)
                    run.send_signal(signal.SIGTERM)
                    self.assertEqual(run.wait(60), -signal.SIGTERM)
                finally:
                    os.close(reader)
                    os.close(writer)


if __name__ == "__main__":
    unittest.main()
