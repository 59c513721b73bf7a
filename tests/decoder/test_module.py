"""Why the decoding module cannot be loaded."""

import os
import re
import subprocess
import unittest
from pathlib import Path
from unittest import mock

from videos import VideoTest

MODULE = Path(os.environ["VMAF"]).parents[1] / "lib/lockstep/decoder.so"


class Module(VideoTest):
    def test_it_is_absent(self):
        with mock.patch.dict(os.environ, LOCKSTEP_DECODER="absent.so"):
            self.refused("-r ref.mp4 -d dis.mp4", "[decoder_module_missing]")

    def test_y4m_is_scaled_cropped_and_converted_without_it(self):
        self.ffmpeg("ref.y4m", "-s 79x47 small.y4m", "-vf pad=160:112:0:8,scale=out_range=pc -pix_fmt yuvj444p bars.y4m")
        for name, said in [("small.y4m", "[scaled]"), ("bars.y4m", "[range_converted]")]:
            expected = self.vmaf(f"-r ref.y4m -d {name}")
            self.assertEqual(expected.status, 0, expected.said)
            self.assertIn(said, expected.said)
            with mock.patch.dict(os.environ, LOCKSTEP_DECODER="absent.so"):
                self.assertEqual(self.vmaf(f"-r ref.y4m -d {name}"), expected)
                self.refused(f"-r ref.y4m -d {name} --scaler bicubic", "[decoder_module_missing]")

    def test_it_was_built_from_other_headers(self):
        other, count = re.subn(rb"[0-9a-f]{64}\0", b"0" * 64 + b"\0", MODULE.read_bytes())
        self.assertGreater(count, 0)
        (self.folder / "other.so").write_bytes(other)
        with mock.patch.dict(os.environ, LOCKSTEP_DECODER="other.so"):
            self.refused("-r ref.mp4 -d dis.mp4", "[decoder_module_mismatch]")

    @unittest.skipIf(os.environ["SANITIZE"], "a sanitizer needs more address space")
    def test_it_does_not_fit_under_a_memory_limit(self):
        line = 'ulimit -v 100000; "$VMAF" -r ref.mp4 -d dis.mp4 -n --feature psnr --threads 0'
        run = subprocess.run(["bash", "-c", line], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertRegex(run.stderr, r"ulimit -v \[out_of_memory\]")


if __name__ == "__main__":
    unittest.main()
