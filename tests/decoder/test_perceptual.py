"""What ssimulacra2, butteraugli and cvvdp take from real files, and how their scores reach the user."""

import json
import unittest

from long_videos import LongVideoTest
from videos import EXACT, LOSSLESS

ALL = "-n --feature ssimulacra2 --feature butteraugli --feature cvvdp"
PAIR = "-r ref.mp4 -d dis.mp4"
PQ = "colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084"


class Perceptual(LongVideoTest):
    def tagged(self, tags):
        for name in ["ref", "dis"]:
            self.ffmpeg(f"{name}.mp4", f"-frames 3 -vf setparams={tags} {LOSSLESS} tagged_{name}.mkv")
        return "-r tagged_ref.mkv -d tagged_dis.mkv"

    def log(self, arguments):
        run = self.command(f"--backend cpu {arguments} --json --precision max -o -")
        self.assertEqual(run.status, 0, run.said)
        return json.loads(run.log) | {"fps": None}

    def test_the_sdr_metrics_take_the_pictures_colours(self):
        for metric in ["ssimulacra2", "butteraugli"]:
            run = f"-n --frame_cnt 3 --feature {metric}"
            for option, tags in enumerate(["colorspace=bt709", "colorspace=bt470bg", "range=pc", "range=pc:colorspace=smpte170m"]):
                self.assertEqual(self.log(f"{self.tagged(tags)} {run}"), self.log(f"{PAIR} {run}:yuv_matrix={option}"))
            pq = f"{PAIR} --color_trc_ref pq --color_trc_dist pq"
            self.assertIn("[metric_not_for_hdr]", self.vmaf(pq, run).said)
            self.log(f"{pq} {run} --as_is")

    def test_cvvdp_takes_the_pictures_colours(self):
        run = "-n --frame_cnt 3 --feature cvvdp"
        cases = {
            "colorspace=smpte170m": "matrix=bt601",
            "range=pc": "full_range=true",
            PQ: "display=standard_hdr_pq",
            "colorspace=bt709:color_trc=arib-std-b67": "display=standard_hdr_hlg:matrix=bt709",
        }
        for tags, options in cases.items():
            found = self.log(f"{self.tagged(tags)} {run}")
            self.assertEqual(found, self.log(f"{PAIR} {run}:{options}"))
            self.assertNotEqual(found["frames"], self.log(f"{PAIR} {run}")["frames"])

    def test_hdr_video_needs_no_model_of_its_own(self):
        if "(absent" in self.command("help models").log:
            self.skipTest("this build lacks Netflix's models")
        pair = self.tagged(PQ)
        run = self.command(f"{pair} --feature cvvdp")
        self.assertEqual(run.status, 0, run.said)
        self.assertRegex(run.said, r"cvvdp: 9\.\d+ \(standard_hdr_pq, 23.976 fps\)")
        self.assertIn("[metric_not_for_hdr]", self.command(f"{pair} --feature butteraugli").said)

    def test_hdr_video_takes_no_wrong_display(self):
        pair = self.tagged(PQ)
        self.assertIn("[display_has_other_curve]", self.vmaf(pair, "-n --feature cvvdp:display=standard_fhd").said)
        self.assertIn("[transfers_differ]", self.vmaf(f"{pair} --color_trc_dist bt709", "-n --feature cvvdp").said)

    def test_cvvdp_takes_the_frame_rate(self):
        for name in ["ref", "dis"]:
            self.ffmpeg(f"-r 60 -i {name}.mp4", f"fast_{name}.y4m", f"{name}.yuv")
        fast = self.log("-r fast_ref.y4m -d fast_dis.y4m -n --feature cvvdp")
        self.assertEqual(fast["conditions"], {"cvvdp": "standard_4k, 60 fps"})
        self.assertEqual(fast, self.log(f"{PAIR} -n --feature cvvdp:frame_rate=60"))
        self.assertNotEqual(fast["frames"], self.log(f"{PAIR} -n --feature cvvdp")["frames"])
        raw = "-r ref.yuv -d dis.yuv -w 160 -h 96 -p 420 -b 8"
        self.assertIn("[frame_rate_assumed]", self.vmaf(raw, "-n --feature cvvdp").said)

    def test_cvvdp_takes_the_rate_of_the_frames_times(self):
        self.ffmpeg("-r 48 -i ref.mp4", f"{LOSSLESS} fast.mkv")
        self.ffmpeg("fast.mkv", r"-vf 'select=not(mod(n\,2))' halved.mkv")
        self.ffmpeg("halved.mkv", "-c copy halved.mp4")
        for name in ["halved.mkv", "halved.mp4"]:
            self.assertEqual(self.log(f"-r fast.mkv -d {name} -n --feature cvvdp")["conditions"], {"cvvdp": "standard_4k, 24 fps"})
        self.ffmpeg("fast.mkv", rf"-vf 'select=lt(n\,10)+not(mod(n\,3))' {LOSSLESS} varying.mkv")
        self.assertIn("[frame_rate_varies]", self.vmaf("-r fast.mkv -d varying.mkv", "-n --feature cvvdp").said)
        self.ffmpeg("-r 300 -i ref.mp4", "rapid.y4m")
        self.assertIn("[frame_rate_out_of_range]", self.vmaf("-r rapid.y4m -d rapid.y4m", "-n --feature cvvdp").said)

    def test_rgb_pictures_are_not_rounded_to_8_bit_yuv(self):
        self.ffmpeg("ref.mp4", "-frames 1 -pix_fmt rgb24 ref.png")
        self.ffmpeg("ref.png", "-vf noise=alls=3 -pix_fmt rgb24 dis.png")
        for name in ["ref", "dis"]:
            self.ffmpeg(f"{name}.png", f"-vf format=gbrp,scale=flags={EXACT},format=gbrp16le deep_{name}.png")
        found = self.log(f"-r ref.png -d dis.png {ALL} --feature ssimulacra2:direct=true")
        deep = self.log(f"-r deep_ref.png -d deep_dis.png {ALL} --feature ssimulacra2:direct=true")
        for name, tolerance in [("ssimulacra2_direct", 0.05), ("butteraugli_3norm", 0.005), ("cvvdp", 0.001)]:
            self.assertAlmostEqual(found["frames"][0]["metrics"][name], deep["frames"][0]["metrics"][name], delta=tolerance)
        self.assertEqual(found["conditions"], {"cvvdp": "standard_4k, a still picture"})
        self.log(f"-r ref.png -d dis.png {ALL} --feature psnr_hvs --strict")

    def test_tags_that_are_not_followed_get_a_warning(self):
        cases = [
            ("color_primaries=bt2020", "cvvdp", "colour_tag_ignored"),
            ("color_trc=linear", "butteraugli", "colour_tag_ignored"),
            ("range=pc", "ssimulacra2:yuv_matrix=0", "option_contradicts_tag"),
            ("colorspace=bt709", "cvvdp:matrix=bt601", "option_contradicts_tag"),
        ]
        for tags, metric, code in cases:
            self.assertIn(f"[{code}]", self.vmaf(self.tagged(tags), f"-n --feature {metric}").said)
        self.log(f"{self.tagged('range=pc:color_primaries=bt709')} -n --feature butteraugli:yuv_matrix=2 --strict")

    def test_options_that_the_names_hide_are_conditions(self):
        log = self.log(f"{PAIR} -n --frame_cnt 1 --feature butteraugli:intensity_target=203 --feature ssimulacra2:transfer=bt1886")
        white = "intensity_target=203, transfer=srgb"
        self.assertEqual(log["conditions"], {"butteraugli_max": white, "butteraugli_3norm": white, "ssimulacra2": "transfer=bt1886"})

    def test_cvvdps_worst_moment_is_the_damaged_frame(self):
        self.ffmpeg("ref.mp4", rf"-vf 'boxblur=3:enable=eq(n\,15)' {LOSSLESS} damaged.mkv")
        self.command("-r ref.mp4 -d damaged.mkv -n --feature cvvdp --summary summary.json")
        (rendition,) = json.loads((self.folder / "summary.json").read_text())["renditions"]
        self.assertEqual((rendition["worst"][0]["frame"], rendition["worst"][0]["score"]), (15, rendition["scores"]["cvvdp"]["min"]))

    def test_scores_below_minus_one_have_no_harmonic_mean(self):
        self.ffmpeg("ref.mp4", rf"-frames 9 -vf 'boxblur=9:enable=eq(n\,4)' {LOSSLESS} damaged.mkv")
        run = "-r ref.mp4 -d damaged.mkv --frame_cnt 9 -n --feature ssimulacra2 --summary summary.json"
        self.assertEqual(self.command(f"{run} --fail_below ssimulacra2:harmonic_mean=50").status, 3)
        scores = json.loads((self.folder / "summary.json").read_text())["renditions"][0]["scores"]["ssimulacra2"]
        self.assertLess(scores["min"], -1)
        self.assertIsNone(scores["harmonic_mean"])

    def test_an_odd_size_keeps_its_last_chroma_on_every_way_in(self):
        for name in ["ref", "dis"]:
            self.ffmpeg(f"{name}.mp4", f"-frames 3 -vf scale=131:75:flags={EXACT} odd_{name}.y4m")
            self.ffmpeg(f"odd_{name}.y4m", f"{LOSSLESS} odd_{name}.mkv")
        self.ffmpeg("dis.mp4", f"-frames 3 -vf scale=98:56 {LOSSLESS} little.mkv")
        self.ffmpeg("little.mkv", f"-vf scale=131:75:flags={EXACT} enlarged.y4m")
        self.assertEqual(self.log(f"-r odd_ref.mkv -d odd_dis.mkv {ALL}"), self.log(f"-r odd_ref.y4m -d odd_dis.y4m {ALL}"))
        self.assertEqual(self.log(f"-r odd_ref.y4m -d little.mkv --as_is {ALL}"), self.log(f"-r odd_ref.y4m -d enlarged.y4m {ALL}"))

        changed = bytearray((self.folder / "odd_ref.y4m").read_bytes())
        changed[-66:] = bytes(sample ^ 0x80 for sample in changed[-66:])  # The last row of Cr.
        (self.folder / "changed.y4m").write_bytes(changed)
        last = self.log(f"-r odd_ref.y4m -d changed.y4m {ALL}")["frames"][-1]["metrics"]
        self.assertTrue(last["ssimulacra2"] < 100 and last["butteraugli_max"] > 0 and last["cvvdp"] < 10, last)

    def test_chunks_and_sessions_give_the_whole_runs_log(self):
        run = f"{PAIR} {ALL} --backend cpu"
        ranges = [":1", "1:5", "5:31", "31:"]
        for number, frames in enumerate(ranges):
            self.assertEqual(self.command(f"{run} --range {frames} --chunk {number}.chunk").status, 0)
        merged = self.command("merge 0.chunk 1.chunk 2.chunk 3.chunk --json --precision max -o -")
        self.assertEqual(json.loads(merged.log) | {"fps": None}, self.log(f"{PAIR} {ALL}"))
        self.in_segments("-r master.mp4 -d encode.mp4", metrics="-n --feature cvvdp:frame_rate=120")

    def test_a_ladder_gives_each_rendition_its_own_scores(self):
        self.ffmpeg("dis.mp4", "-frames 1 -r 24000/1001 still.y4m")
        self.command(f"-r ref.y4m -d dis.mp4 -d still.y4m --shortest {ALL} --backend cpu --precision max -o {{name}}.json")
        for name in ["dis.mp4", "still.y4m"]:
            together = json.loads((self.folder / name).with_suffix(".json").read_text())
            self.assertEqual(together | {"fps": None}, self.log(f"-r ref.y4m -d {name} --shortest {ALL}"))

    def test_limits_and_summaries_take_the_clips_score(self):
        run = f"{PAIR} -n --feature cvvdp:ppd=30"
        log = self.log(run)
        clip, mean = log["aggregate_metrics"]["cvvdp_clip"], log["pooled_metrics"]["cvvdp"]["mean"]
        self.assertLess(clip, mean - 1e-4)
        between = (clip + mean) / 2
        for limit, status in [(f"cvvdp:{between}", 3), (f"cvvdp_clip:{between}", 3), (f"cvvdp:mean={between}", 0), (f"cvvdp:clip={clip}", 0)]:
            self.assertEqual(self.command(f"{run} --backend cpu --fail_below {limit} --summary summary.json").status, status, limit)
        (rendition,) = json.loads((self.folder / "summary.json").read_text())["renditions"]
        self.assertEqual((rendition["scores"]["cvvdp"]["clip"], rendition["thresholds"][0]["statistic"]), (clip, "clip"))
        self.assertEqual(rendition["conditions"], {"cvvdp": "standard_4k, ppd=30, 23.976 fps"})
        self.assertEqual(self.log(f"{run} --subsample 7")["aggregate_metrics"], log["aggregate_metrics"])

    def test_butteraugli_is_worst_where_it_is_highest(self):
        run = f"{PAIR} -n --feature butteraugli"
        self.assertIn("[limit_on_good_side]", self.command(f"{run} --fail_below butteraugli_3norm:1").said)
        self.assertEqual(self.command(f"{run} --fail_above butteraugli_3norm:0.1 --summary summary.json").status, 3)
        summary = json.loads((self.folder / "summary.json").read_text())
        (rendition,) = summary["renditions"]
        self.assertEqual(summary["better"], {"butteraugli_max": "lower", "butteraugli_3norm": "lower"})
        self.assertEqual(rendition["worst"][0]["score"], rendition["scores"]["butteraugli_max"]["max"])


if __name__ == "__main__":
    unittest.main()
