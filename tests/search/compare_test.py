"""`vmaf compare`, on summaries whose BD-rates are known exactly."""

import json
import math
import shlex
import unittest
from pathlib import Path

from support import CommandTest

RATES = [1e5, 2e5, 4e5, 8e5]


def encodes(folder, codec, saving=0.0, rates=RATES):
    """Each doubling of the bitrate gains 5 VMAF."""
    return [
        {
            "path": f"{folder}/{codec}_{i}.mp4",
            "codec": codec,
            "bitrate": rate * (1 - saving),
            "scores": {
                "integer_motion": {"mean": 3},
                "butteraugli_3norm": {"mean": 1e6 / rate},
                "cvvdp": {"mean": 9, "clip": math.log10(rate)},
                "vmaf": {"mean": 5 * math.log2(rate)},
            },
        }
        for i, rate in enumerate(rates)
    ]


class Compare(CommandTest):
    def write(self, name, renditions, clip="film.mkv", model="vmaf_v0.6.1", encoding="utf-8"):
        summary = {"schema": 1, "reference": {"path": clip}, "models": [{"name": "vmaf", "source": model}], "renditions": renditions}
        (self.folder / name).write_text(json.dumps(summary), encoding=encoding)

    def compare(self, line):
        return json.loads(self.vmaf("compare", *shlex.split(line), "--summary", "-").stdout)

    def said(self, line, status=255):
        return self.refusal("compare", *shlex.split(line), status=status)

    def test_each_score_and_clip_and_the_average(self):
        self.write("a.json", encodes("a", "av1", 0.5)[::-1] + encodes("a", "h264"), encoding="utf-8-sig")
        self.write("b1.json", encodes("b", "av1", 0.2), clip="news.mkv")
        self.write("b2.json", encodes("b", "h264"), clip="./news.mkv")
        found = self.compare("a.json b1.json b2.json --anchor h264")
        self.assertEqual(list(found["bd_rate"]["av1"]), ["vmaf", "butteraugli_3norm", "cvvdp"])
        for rate in found["bd_rate"]["av1"].values():
            self.assertAlmostEqual(rate, -35)
        self.assertAlmostEqual(found["clips"]["news.mkv"]["bd_rate"]["av1"]["vmaf"], -20)
        self.assertAlmostEqual(found["clips"]["film.mkv"]["bd_quality"]["av1"]["vmaf"], 5)
        text = self.vmaf("compare", "a.json", "b1.json", "b2.json", "--anchor", "h264").stdout.decode()
        self.assertRegex(text, r"av1, average +-35.00%")
        self.assertIn("For the same vmaf as h264, av1 takes 35.0% fewer bits", text)

    def test_groups_come_from_folders_or_a_pattern(self):
        self.write("a.json", encodes("out/slow", "h264", 0.1) + encodes("out/fast", "h264"))
        self.assertIn("[one_group]", self.said("a.json --anchor h264"))
        for flags in ["--group folder", "--group 'out/(\\w+)'", "--group 'slow|fast'"]:
            self.assertAlmostEqual(self.compare(f"a.json --anchor fast {flags}")["bd_rate"]["slow"]["vmaf"], -10)
        self.assertIn("[not_in_group]", self.said("a.json --anchor fast --group medium"))
        self.assertIn("regular expression", self.said("a.json --anchor fast --group '(slow'", 1))
        self.assertIn("one of fast, slow", self.said("a.json --anchor x264 --group folder"))

    def test_a_pattern_knows_letters_beyond_ascii_and_several_parentheses(self):
        self.write("a.json", encodes("out/größer", "h264", 0.1) + encodes("out/fast", "h264"))
        for pattern in [r"out/(\w+)", r"(fast)|(gr..er)"]:
            self.assertAlmostEqual(self.compare(f"a.json --anchor fast --group '{pattern}'")["bd_rate"]["größer"]["vmaf"], -10)

    def test_a_runaway_pattern_is_refused(self):
        self.write("a.json", encodes("out/a_film_with_quite_a_long_name_at_the_slow_preset", "h264"))
        self.assertIn("too many ways to match", self.said(r"a.json --anchor a --group '(\w+_?)+\s'", 1))
        self.assertIn("too deeply nested", self.said(f"a.json --anchor a --group '{'(' * 20_000}'", 1))

    def test_two_presets_in_one_curve_are_named(self):
        self.write("a.json", encodes("av1", "av1") + encodes("slow", "h264", 0.1, [rate * 1.5 for rate in RATES]) + encodes("fast", "h264"))
        self.assertIn("[mixed_group]", self.said("a.json --anchor h264 --score vmaf", 0))

    def test_windows_paths_and_a_summary_that_is_named_twice(self):
        both = encodes("slow", "h264", 0.1) + encodes("fast", "h264")
        self.write("a.json", [encode | {"path": encode["path"].replace("/", "\\")} for encode in both])
        self.assertAlmostEqual(self.compare("a.json a.json --anchor fast --group folder")["bd_rate"]["slow"]["vmaf"], -10)
        self.assertIn("the nearest is cvvdp", self.said("a.json --anchor fast --group folder --score cvdp"))

    def test_curves_that_allow_no_answer(self):
        self.write("anchor.json", encodes("a", "h264"))
        bent = encodes("a", "av1")
        bent[2]["scores"]["vmaf"]["mean"] = 10
        cases = {
            "[too_few_points]": encodes("a", "av1")[:3],
            "[no_overlap]": encodes("a", "av1", rates=[rate * 100 for rate in RATES]),
            "[not_monotonic]": bent,
            "[no_bitrate]": [encode | {"bitrate": None} for encode in bent],
        }
        for code, renditions in cases.items():
            self.write("test.json", renditions)
            self.assertIn(code, self.said("anchor.json test.json --anchor h264"))
        for model in ["vmaf_4k_v0.6.1", "vmaf_v0.6.1neg"]:
            self.write("test.json", encodes("a", "av1"), model=model)
            self.assertIn("[not_comparable]", self.said("anchor.json test.json --anchor h264"))
        self.assertIn("[not_a_summary]", self.said("anchor.json model.json --anchor h264"))
        self.assertIn("[would_overwrite]", self.said("anchor.json test.json --anchor h264 --summary test.json", 255))

    def test_scores_with_other_options_are_refused(self):
        self.write("anchor.json", [encode | {"settings": {}} for encode in encodes("a", "h264")])
        self.write("test.json", [encode | {"settings": {"vmaf": "enable_transform"}} for encode in encodes("a", "av1")])
        self.assertIn("the options of vmaf (the defaults and enable_transform)", self.said("anchor.json test.json --anchor h264"))

    def test_options_are_compared_even_if_the_first_summary_does_not_state_them(self):
        self.write("old.json", encodes("a", "hevc"))
        self.write("anchor.json", [encode | {"settings": {}} for encode in encodes("a", "h264")])
        self.write("test.json", [encode | {"settings": {"vmaf": "enable_transform"}} for encode in encodes("a", "av1")])
        self.assertIn("[not_comparable]", self.said("old.json anchor.json test.json --anchor h264"))

    def test_absurd_summaries_are_refused(self):
        self.write("long.json", encodes("a" * 100_000, "av1"))
        self.assertIn("[not_a_summary]", self.said("long.json --anchor a --group '(.*)/'"))
        text = (self.folder / "long.json").read_text()
        (self.folder / "deep.json").write_text(text.replace('"scores"', f'"x": {"[" * 200_000}{"]" * 200_000}, "scores"', 1))
        self.assertIn("nested deeper", self.said("deep.json --anchor a"))

    def test_a_score_that_was_not_named_is_left_out_if_it_fails(self):
        bent = encodes("a", "av1")
        bent[2]["scores"]["butteraugli_3norm"]["mean"] = 99
        self.write("a.json", bent + encodes("a", "h264"))
        self.assertIn("[score_left_out]", self.said("a.json --anchor h264", 0))
        self.assertEqual(list(self.compare("a.json --anchor h264")["bd_rate"]["av1"]), ["vmaf", "cvvdp"])
        self.assertIn("[not_monotonic]", self.said("a.json --anchor h264 --score butteraugli_3norm"))

    def test_a_summary_of_the_first_release_is_read(self):
        summary = json.loads((Path(__file__).parent.parent / "stored/chunk_format_2/summary.json").read_text())
        model = summary["renditions"][0]
        summary["renditions"] = [
            model | {"codec": codec, "bitrate": rate * factor, "scores": {"vmaf_estimate": {"mean": math.log(rate)}}}
            for codec, factor in [("h264", 1), ("hevc", 0.75)]
            for rate in RATES
        ]
        (self.folder / "old.json").write_text(json.dumps(summary))
        self.assertAlmostEqual(self.compare("old.json --anchor h264")["bd_rate"]["hevc"]["vmaf_estimate"], -25)


if __name__ == "__main__":
    unittest.main()
