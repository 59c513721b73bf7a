"""Limits for single renditions, and --baseline."""

import json
import unittest

from support import CommandTest, psnr

LADDER = ["-r", "ref.y4m", "-d", "high.y4m", "low.y4m", "-m", "model.json:psnr.enable_mse=true"]
DROP = psnr(10) - psnr(11)  # About 0.83.


class LadderTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_video("ref.y4m", [100] * 4)
        self.write_video("high.y4m", [101] * 4)  # It scores 48.1.
        self.write_video("low.y4m", [110] * 4)  # It scores 28.1.

    def verdicts(self, *words, status):
        summary = json.loads(self.vmaf(*words, "--summary", "-", status=status).stdout)
        return {rendition["name"]: rendition["thresholds"] for rendition in summary["renditions"]}

    def limits(self, *words, status):
        return {name: [(each["limit"], each["passed"]) for each in own] for name, own in self.verdicts(*words, status=status).items()}


class SingleRenditions(LadderTest):
    def test_a_limit_holds_for_the_rendition_that_it_names(self):
        for name in ["high", "high.y4m", " high "]:
            self.assertEqual(self.limits(*LADDER, "--fail_below", f"49@{name}", status=3), {"high": [(49, False)], "low": []})

    def test_it_replaces_the_general_limit_on_the_same_statistic_alone(self):
        general = [*LADDER, "--fail_below", "40"]
        self.assertEqual(self.limits(*general, "--fail_below", "vmaf:mean=25@low", status=0), {"high": [(40, True)], "low": [(25, True)]})
        self.assertEqual(self.limits(*general, "--fail_below", "min=25@low", status=3)["low"], [(40, False), (25, True)])

    def test_names_may_have_the_characters_of_a_limit(self):
        self.write_video("a@1:crf=2.y4m", [110] * 4)
        run = ["-r", "ref.y4m", "-d", "high.y4m", "a@1:crf=2.y4m", "-m", "model.json:name=v@2"]
        self.assertEqual(self.limits(*run, "--fail_below", "v@2:p5=30@a@1:crf=2", status=3), {"high": [], "a@1:crf=2": [(30, False)]})

    def test_a_name_never_stands_for_two_renditions(self):
        (self.folder / "old").mkdir()
        self.write_video("old/low.y4m", [110] * 4)
        run = ["-r", "ref.y4m", "-d", "low.y4m", "old/low.y4m", "-m", "model.json", "--fail_below", "40", "--fail_below"]
        self.assertEqual(self.limits(*run, "10@low.y4m", status=3), {"low.y4m": [(10, True)], "old/low.y4m": [(40, False)]})
        self.assertIn("[unknown_rendition]", self.refusal(*run, "10@low", status=255))

    def test_a_metric_that_is_not_computed_is_named(self):
        self.assertIn("add --feature cambi", self.refusal(*LADDER, "--fail_above", "cambi:5", status=255))

    def test_mistakes_are_refused_before_scoring(self):
        self.assertRegex(self.refusal(*LADDER, "--fail_below", "1@hihg", status=255), r"high, low \[unknown_rendition\]")
        for limit in ["low@25", "25@"]:
            self.assertIn("as in 70@360p", self.refusal(*LADDER, "--fail_below", limit, status=1))


class Baselines(LadderTest):
    def setUp(self):
        super().setUp()
        self.vmaf(*LADDER, "--summary", "old.json")
        self.against = [*LADDER, "--baseline", "old.json", "--max_drop"]

    def test_the_same_run_passes_without_any_allowance(self):
        self.assertEqual([len(own) for own in self.verdicts(*self.against, "0", status=0).values()], [1, 1])

    def test_a_drop_beyond_the_allowance_fails(self):
        self.write_video("low.y4m", [111] * 4)
        self.vmaf(*self.against, str(DROP + 1e-6))
        (verdict,) = self.verdicts(*self.against, str(DROP - 1e-6), status=3)["low"]
        self.assertAlmostEqual(verdict["baseline"], psnr(10))
        self.assertAlmostEqual(verdict["value"], psnr(11))
        self.assertRegex(self.refusal(*self.against, "0.5", status=3), r'"low.y4m": the mean of vmaf is 27.3\d+, which is more than 0.5 below the baseline\'s 28.13')
        self.vmaf(*self.against, "0.5", "--max_drop", "1@low")

    def test_where_lower_is_better_a_rise_fails(self):
        self.write_video("low.y4m", [111] * 4)
        self.assertEqual(self.limits(*self.against, "mse_y:max=20", status=3)["low"], [(120, False)])
        self.write_video("low.y4m", [102] * 4)
        self.vmaf(*self.against, "mse_y:0")

    def test_renditions_are_found_by_name_but_a_single_one_may_have_any(self):
        pair = ["-r", "ref.y4m", *LADDER[-2:], "--max_drop", "0", "--baseline"]
        self.vmaf(*pair, "old.json", "-d", "low.y4m", "high.y4m")
        self.write_video("new.y4m", [102] * 4)
        self.assertIn("[baseline_lacks_rendition]", self.refusal(*pair, "old.json", "-d", "new.y4m", status=255))
        self.vmaf(*pair, "old.json", "-d", "high.y4m", "--summary", "single.json")
        self.vmaf(*pair, "single.json", "-d", "new.y4m", status=3)

    def test_a_merge_takes_it_too(self):
        self.write_video("low.y4m", [111] * 4)
        self.vmaf(*LADDER, "--chunk", "part")
        self.vmaf("merge", "part", "--baseline", "old.json", "--max_drop", "0.5", status=3)

    def test_scores_that_do_not_compare_never_pass(self):
        (self.folder / "other.json").write_bytes((self.folder / "model.json").read_bytes())
        other_model = [*LADDER[:-1], "other.json:psnr.enable_mse=true", *self.against[len(LADDER) :], "9"]
        for words in [other_model, [*self.against, "9", "--subsample", "2"]]:
            self.assertIn("[baseline_differs]", self.refusal(*words, status=255))
        for drop in ["p10=9", "float_psnr:9"]:
            self.assertIn("[baseline_lacks_score]", self.refusal(*self.against, drop, "--feature", "float_psnr", status=255))
        self.assertIn("3 frames of 32x32 were scored, but 4", self.refusal(*self.against, "9", "--frame_cnt", "3", status=3))

    def test_nor_do_scores_of_the_same_name_with_other_options(self):
        run = ["-r", "ref.y4m", "-d", "high.y4m"]
        for earlier, later, drop in [
            (["-m", "vmaf_estimate"], ["-m", "vmaf_estimate:disable_clip"], "99"),
            (["-m", "vmaf_estimate"], ["-m", "vmaf_estimate:vif.vif_enhn_gain_limit=1"], "99"),
            (["-n", "--feature", "float_ssim"], ["-n", "--feature", "float_ssim:enable_db=true"], "float_ssim:99"),
        ]:
            self.vmaf(*run, *earlier, "--summary", "single.json")
            self.vmaf(*run, *earlier, "--baseline", "single.json", "--max_drop", drop)
            self.assertIn("[baseline_differs]", self.refusal(*run, *later, "--baseline", "single.json", "--max_drop", drop, status=255))

    def test_an_option_that_only_adds_outputs_is_no_obstacle(self):
        run = ["-r", "ref.y4m", "-d", "high.y4m", "-n", "--feature"]
        self.vmaf(*run, "psnr", "--summary", "single.json")
        self.vmaf(*run, "psnr:enable_mse=true", "--baseline", "single.json", "--max_drop", "psnr_y:0")

    def test_a_rendition_that_has_gone_is_named(self):
        without_low = [word for word in self.against if word != "low.y4m"]
        self.assertRegex(self.refusal(*without_low, "0", status=0), r'"low".*\[baseline_has_more\]')

    def test_other_files_are_named_as_such(self):
        text = (self.folder / "old.json").read_text()
        (self.folder / "old.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        self.vmaf(*self.against, "0")
        self.vmaf(*LADDER[:4], *LADDER[5:], "-o", "log.json")
        others = {"it is a log": (self.folder / "log.json").read_bytes(), "JSON in UTF-8": text.encode("utf-16"), "[not_a_summary]": b"[]",
                  '"schema" is no count': text.replace('"schema": 1', '"schema": 1e99').encode(),
                  "later version": text.replace('"schema": 1', '"schema": 2').encode()}  # fmt: skip
        for cause, content in others.items():
            (self.folder / "old.json").write_bytes(content)
            self.assertIn(cause, self.refusal(*self.against, "0", status=255))

    def test_no_output_replaces_it(self):
        self.assertIn("would overwrite", self.refusal(*self.against, "0", "--summary", "old.json", status=255))

    def test_each_flag_needs_the_other(self):
        self.assertIn("--max_drop 0.5", self.refusal(*LADDER, "--baseline", "old.json", status=1))
        self.assertIn("--baseline summary.json", self.refusal(*LADDER, "--max_drop", "1", status=1))
        self.assertIn("0 or more", self.refusal(*self.against, "-1", status=1))


if __name__ == "__main__":
    unittest.main()
