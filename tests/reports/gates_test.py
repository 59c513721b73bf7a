"""A gate passes only what it was meant to pass."""

import unittest

from support import PAIR, CommandTest, flat_frame, header

SCORES = [*PAIR, "-m", "model.json:psnr.enable_mse=true", "--feature", "motion"]


class GatesTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_pair([1, 2, 3])  # The squared errors are 1, 4 and 9.

    def test_an_upper_limit(self):
        for limit, status in [("mse_y:4.6", 3), ("mse_y:4.7", 0), ("mse_y:max=9", 0), ("mse_y:max=8.9", 3), ("vmaf:max=48", 3)]:
            self.vmaf(*SCORES, "--fail-above", limit, "--summary", "summary", status=status)
            (verdict,) = self.read_json("summary")["renditions"][0]["thresholds"]
            self.assertEqual((verdict["fails"], verdict["passed"]), ("above", status == 0))

    def test_a_limit_on_the_good_side_names_the_other_flag(self):
        for flag, limit, other in [("above", "90", "below"), ("above", "psnr_cb:p5=40", "below"), ("below", "mse_y:5", "above")]:
            self.assertRegex(self.refusal(*SCORES, f"--fail_{flag}", limit, status=255), rf"--fail_{other}\..*\[limit_on_good_side\]")
        self.vmaf(*SCORES, "--fail_below", "integer_motion2:0", "--fail_above", "integer_motion2:5")

    def test_a_video_that_ends_early_fails(self):
        for name in ["ref.y4m", "dis.y4m"]:
            self.write_pair([1, 2, 3])
            self.write_video(name, [100, 100])
            self.vmaf(*SCORES)
            for more, status in [([], 3), (["--frame_cnt", "3"], 3), (["--frame_cnt", "2"], 0), (["--shortest"], 0)]:
                self.vmaf(*SCORES, *more, "--fail_below", "1", "--summary", "summary", status=status)
                self.assertEqual(self.read_json("summary")["passed"], status == 0)
                self.vmaf(*SCORES, *more, "--chunk", "part")
                self.vmaf("merge", "part", "--fail_below", "1", status=status)

    def test_so_do_videos_that_are_shorter_than_they_promise(self):
        for name in ["ref.y4m", "dis.y4m"]:
            (self.folder / name).write_bytes(header(rate="F10:1 XLENGTH=9") + flat_frame(100) * 3)
        self.vmaf(*SCORES, "--fail_below", "1", status=3)
        self.vmaf(*SCORES, "--fail_below", "1", "--shortest")


if __name__ == "__main__":
    unittest.main()
