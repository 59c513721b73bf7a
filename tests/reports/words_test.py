"""No mistake in a command line or a model file goes on to a score."""

import json
import unittest

from support import MODEL, PAIR, CommandTest

WITH_MODEL = [*PAIR, "-m", "model.json"]


class WordsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_pair([1, 2, 3])

    def write_model(self, name, **members):
        (self.folder / name).write_text(json.dumps({"model_dict": MODEL["model_dict"] | members}))

    def assert_refused(self, words, code, cure, status):
        run = self.vmaf(*words, "-o", "-", status=status)
        self.assertEqual(run.stdout, b"")
        self.assertIn(f"[{code}]", run.stderr.decode())
        self.assertIn(cure, run.stderr.decode())

    def test_mistakes_in_the_line(self):
        for line, code, cure in [
            ("--fail_belwo 99", "unknown_flag", "--fail_below"),
            ("--FAIL_BELOW=99", "unknown_flag", "--fail_below"),
            ("-fail_below 99", "unknown_flag", "--fail_below"),
            ("-csv", "unknown_flag", "--csv"),
            ("-z", "unknown_flag", "-z"),
            ("--frame_skip 1", "unknown_flag", "--frame_skip_ref, --frame_skip_dist"),
            ("\N{EM DASH}fail_below=99", "stray_word", "--fail_below"),
            ("--feature psnr motion", "stray_word", "motion"),
            ("-r ref.y4m dis.y4m", "stray_word", "dis.y4m"),
            ("-- dis.y4m", "stray_word", "dis.y4m"),
            ("--html --fail_below=99", "missing_value", "--html"),
            ("--shortest=perhaps", "invalid_value", "true or false"),
            ("-m model.json:name=b:disable_clp", "invalid_value", "disable_clip"),
            ("-m model.json:name=b:disable_clip=2", "invalid_value", "true or false"),
            ("-m version=vmaf_estimate:path=model.json", "invalid_value", "either version= or path="),
            ("--feature psnr:min_sse=1:min_sse=2", "invalid_value", "twice"),
            ("-m model.json:name=b:pnsr.min_sse=1", "unused_overload", "psnr"),
            ("-m vmaf_estimate:float_vif.egl=1", "unused_overload", "reads is vif"),
            ("-m model.json:name=b:enable_transform", "no_transform", "vmaf_v0.6.1"),
        ]:
            with self.subTest(line):
                self.assert_refused([*WITH_MODEL, *line.split()], code, cure, 1)

    def test_requests_that_cannot_be_met(self):
        for line, code, cure in [
            ("-m vmaf_estimat", "unknown_model", "vmaf_estimate"),
            ("--feature motion:debgu=true", "unknown_option", "debug"),
            ("-m vmaf_estimate:vif.elg=1", "unknown_option", "egl"),
            ("--feature vif:egl=1:vif_enhn_gain_limit=2", "option_given_twice", "only one"),
            ("--feature psnr:enable_mse=true", "conflicting_requests", ":psnr.enable_mse=true"),
            ("--feature adm:adm_csf_mode=1", "weights_overflow", "adm_csf_scale=0.002893"),
            ("--feature adm:adm_ref_display_height=1080.5", "fractional_option", "whole number"),
            ("--crop_ref 32x32+2+0", "invalid_crop", "which is 32x32"),
        ]:
            with self.subTest(line):
                self.assert_refused([*WITH_MODEL, *line.split()], code, cure, 255)

    def test_sizes_for_cambi_that_would_do_nothing(self):
        self.write_pair([1], side=256)
        for option, code in [("enc_width=216", "incomplete_size"), ("cambi_high_res_speedup=720", "idle_speedup")]:
            self.assert_refused([*PAIR, "-n", "--feature", f"cambi:{option}"], code, "give", 255)

    def test_spellings_that_mean_the_same(self):
        self.write_model("bent.json", score_transform={"p0": 5, "p1": 1})
        for lines in [
            ["-m path=bent.json:enable_transform", *(f"-m bent.json:enable_transform={on}" for on in ["1", "True", "on"])],
            ["-m path=bent.json", "-m ./bent.json:enable_transform=0", "-m bent.json --no-prediction=False"],
            ["-m version=vmaf_estimate:vif.egl=1", "-m vmaf_estimate:vif.egl=1:float_vif.egl=1"],
            ["-n --feature psnr:enable_mse=true --frame_cnt 2", "--no-prediction --feature psnr:enable_mse=TRUE --frame-cnt=2"],
        ]:
            logs = {self.vmaf(*PAIR, *line.split(), "--csv", "-o", "-").stdout for line in lines}
            self.assertEqual(len(logs), 1, lines)
        self.assertEqual(self.vmaf("--list_devices").stdout, self.vmaf("--list-devices").stdout)

    def test_several_files_after_one_flag_are_a_ladder(self):
        self.write_video("worse.y4m", [130] * 3)
        self.vmaf("-r", "ref.y4m", "-d", "dis.y4m", "worse.y4m", "ref.y4m", "-m", "model.json", "--summary", "summary")
        self.assertEqual([each["name"] for each in self.read_json("summary")["renditions"]], ["dis", "worse", "ref"])

    def test_mistakes_in_a_model_file(self):
        for members, code, cure in [
            ({"score_clips": [0, 10]}, "misspelt_member", '"score_clip"'),
            ({"scoreTransform": {"enabled": True, "p0": 1}}, "misspelt_member", '"score_transform"'),
            ({"feature_opts": [{"min_sse": 9}]}, "misspelt_member", '"feature_opts_dicts"'),
            ({"score_transform": {"enable": True, "p0": 1}}, "misspelt_member", '"enabled"'),
            ({"feature_names": ["psnr_y", "psnr_cb"], "feature_opts_dicts": [{}]}, "too_few_feature_options", "{}"),
            ({"feature_opts_dicts": [{"minsse": 9}]}, "unknown_option", "min_sse"),
        ]:
            with self.subTest(members):
                self.write_model("wrong.json", **members)
                self.assert_refused([*PAIR, "-m", "wrong.json"], code, cure, 255)
        (self.folder / "wrong.json").write_text(json.dumps(MODEL | {"score_clip": [0, 10]}))
        self.assert_refused([*PAIR, "-m", "wrong.json"], "misplaced_member", "model_dict", 255)
        self.write_model("noted.json", feature_dict={}, trained_by="a script", score_clip=[0, 99], score_clip2=[0, 1])
        self.vmaf(*PAIR, "-m", "noted.json", "--strict")

    def test_a_score_that_is_no_number_names_its_feature(self):
        self.write_pair([0, 0])  # Equal frames have an infinite ciede2000.
        self.write_model("infinite.json", feature_names=["ciede2000"])
        self.assert_refused([*PAIR, "-m", "infinite.json"], "undefined_score", "ciede2000", 234)
        self.vmaf(*PAIR, "-m", "infinite.json", "--chunk", "part")
        self.assert_refused(["merge", "part"], "undefined_score", "ciede2000", 255)


if __name__ == "__main__":
    unittest.main()
