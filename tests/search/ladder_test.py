"""`vmaf ladder`, with the real FFmpeg."""

import json
import shlex
import unittest

from searching import MODEL, X264, EncodingTest

LADDER = f"ladder -r large.y4m {X264} {MODEL}"


class Ladder(EncodingTest):
    def setUp(self):
        super().setUp()
        self.ffmpeg("-f lavfi -i mandelbrot=480x272:r=25 -frames 8 -pix_fmt yuv420p large.y4m")

    def test_rungs_are_steps_of_quality_and_their_commands_give_them(self):
        ladder = self.answer(f"{LADDER} --target 90 --rung_step 15 --rungs 3")["ladder"]
        self.assertEqual([size["height"] for size in ladder["grid"]["sizes"]], [272, 182, 136, 90, 68])
        self.assertLessEqual(2 * len(ladder["points"]), 5 * len(ladder["grid"]["values"]))
        for rung, wanted in zip(ladder["rungs"], [90, 75, 60], strict=True):
            self.assertAlmostEqual(rung["scores"]["vmaf"], wanted + 0.5, delta=0.5)
            self.shell(rung["command"])
            exact = self.scored(f"-r large.y4m -d {shlex.split(rung['command'])[-1]} {MODEL}")
            self.assertEqual(exact["height"], rung["height"])
            self.assertAlmostEqual(exact["scores"]["vmaf"]["mean"], rung["scores"]["vmaf"], delta=2)
            self.assertAlmostEqual(exact["bitrate"] / rung["bitrate"], 1, delta=0.1)

    def test_rungs_stay_within_given_bitrates(self):
        rungs = self.answer(f"{LADDER} --sizes 136p,272 --bitrates 150K,0.6M")["ladder"]["rungs"]
        for rung, most in zip(rungs, [600e3, 150e3], strict=True):
            self.assertAlmostEqual(rung["bitrate"] / most, 0.95, delta=0.05)
        self.assertFalse(self.answer(f"{LADDER} --sizes 272 --bitrates 1k", status=3)["passed"])
        self.assertIn("must have a unit", self.said(f"{LADDER} --bitrates 3000", 1))
        self.assertIn("would enlarge the source", self.said(f"{LADDER} --sizes 720", 1))

    def test_hulls_compare(self):
        for name, flags in [("h264", X264), ("mpeg4", "--encoder mpeg4 --quality_flag q:v --quality_range 2:26")]:
            (self.folder / name).write_text(json.dumps(self.answer(f"ladder -r large.y4m {flags} {MODEL} --sizes 272,136")))
        self.assertGreater(self.answer("compare h264 mpeg4 --anchor h264")["bd_rate"]["mpeg4"]["vmaf"], 0)


if __name__ == "__main__":
    unittest.main()
