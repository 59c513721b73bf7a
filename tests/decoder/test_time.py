"""Which frames are compared with which. The encodes are lossless, so a right pair has a PSNR of 60."""

import json
import unittest

from videos import FRAMES, H264, LOSSLESS, VideoTest

RETIME = "setpts=N"
LONG = 200


def runs(rendition):
    return [(run["reference"], run["distorted"], run["length"]) for run in rendition["frame_map"]]


def findings(rendition):
    return [(each["code"], each["video"], each["first_frame"], each["frames"]) for each in rendition["findings"]]


def without(frames):
    return f"\"select='not({frames})'\",{RETIME}"


class TimeTest(VideoTest):
    """Beside the usual videos it has long.y4m, at 25 fps, and edits of it."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.ffmpeg(f"-f lavfi -i testsrc2=160x96:r=25,scroll=h=0.003:v=0.002,trim=end_frame={LONG}", "long.y4m", f"{LOSSLESS} long.mkv")
        cut, stall = without("between(n,30,35)"), f"loop=loop=6:size=1:start=120,{RETIME}"
        cls.ffmpeg(
            "long.y4m",
            f"-vf tpad=start=70:color=blue {LOSSLESS} slate.mkv",
            f"-vf {cut},{stall} {LOSSLESS} back.mkv",
            f"-vf loop=loop=5:size=1:start=170,{RETIME},trim=end_frame={LONG} {LOSSLESS} late_stall.mkv",
            f"-vf fps=10 {LOSSLESS} ten.mkv",
        )


class Rates(TimeTest):
    def test_variable_rate(self):
        self.ffmpeg("ref.y4m", f"-vf \"select='not(between(n,8,12)+eq(n,30))'\" {LOSSLESS} vfr.mkv")
        self.ffmpeg("vfr.mkv", "-c:v libx264 -qp 0 vfr.mp4", f"-vf fps=24000/1001 {LOSSLESS} filled.mkv")
        self.identical("-r vfr.mp4 -d vfr.mkv", FRAMES - 6)
        self.identical("-r ref.y4m -d vfr.mkv", FRAMES - 6, "5 frames (8 to 12", "1 frame (number 30")
        self.identical("-r vfr.mkv -d filled.mkv", FRAMES, "[rate_converted]")
        self.identical("-r vfr.mkv -d ref.y4m", FRAMES - 6, "[rate_converted]", "5 frames (8 to 12", "1 frame (number 30")

    def test_a_retimed_copy_goes_by_order(self):
        self.ffmpeg("-r 25 -i ref.y4m", f"{LOSSLESS} pal.mkv")
        self.identical("-r ref.y4m -d pal.mkv --strict", FRAMES, "[retimed]")
        self.identical("-r ref.y4m -d pal.mkv --pair order", FRAMES)
        self.assertEqual(self.score("-r ref.y4m -d -", "[retimed]", stdin="pal.mkv").column("psnr_y"), [60] * FRAMES)
        self.refused("-r ref.y4m -d - --as_is", "--pair order", stdin="pal.mkv")

    def test_each_frame_of_another_rate_gets_the_one_that_it_shows(self):
        rules = {"fps=10": 80, "fps=24": 192, "fps=20:round=down": 160, "fps=60": 480, "framestep=2": 100, "select='mod(n,5)'": 160}
        for rule, frames in rules.items():
            with self.subTest(rule):
                self.ffmpeg("long.y4m", f'-vf "{rule}" {LOSSLESS} other.mkv')
                self.identical("-r long.y4m -d other.mkv", frames, "[rate_converted]")

    def test_rounded_times_may_have_decided_which_frames_half_the_rate_has(self):
        for rate in ["30", "60", "30000/1001"]:
            with self.subTest(rate):
                self.ffmpeg(f"-f lavfi -i testsrc2=s=480x270:d=2:r={rate}", f"{LOSSLESS} full.mkv", f"-vf fps={rate}/2 {LOSSLESS} exact.mkv")
                self.ffmpeg("full.mkv", f"-vf fps={rate}/2 {LOSSLESS} rounded.mkv")
                for half in ["exact.mkv", "rounded.mkv"]:
                    self.identical(f"-r full.mkv -d {half}", 60 if rate == "60" else 30, "[rate_converted]")

    def test_another_rate_is_followed_without_times(self):
        self.ffmpeg("long.y4m", "long.yuv", "-vf fps=10 -c:v libx264 -qp 0 ten.h264")
        self.identical("-r long.yuv -d ten.mkv -w 160 -h 96 -p 420 -b 8", 80, "[rate_converted]")
        self.identical("-r long.y4m -d ten.h264", 80, "[rate_converted]")

    def test_the_times_alone_may_decide(self):
        self.ffmpeg("long.y4m", f"-vf framestep=2 {LOSSLESS} half.mkv")
        for flags in ["--pair time", "--as_is"]:
            self.identical(f"-r long.mkv -d half.mkv {flags}", LONG // 2, "[rate_converted]")
        self.assertLess(min(self.score("-r long.mkv -d ten.mkv --pair time", "paired by their times").column("psnr_y")), 60)

    def test_a_few_far_frames_are_no_rate(self):
        self.ffmpeg("ref.y4m", f"-vf \"select='eq(n,0)+gte(n,38)'\" {LOSSLESS} three.mkv")
        self.refused("-r ref.y4m -d three.mkv", "lacks 37 frames")

    def test_skips_and_counts_take_times(self):
        for times in ["--frame_skip_ref 2s --frame_skip_dist 0:04.8 --frame_cnt 1.2s", "--frame_skip_ref 50 --frame_skip_dist 0:00:04.8 --frame_cnt 30"]:
            self.assertEqual(runs(self.summary(f"-r long.y4m -d slate.mkv {times}")[0]), [(50, 120, 30)])
        for text in ["12.5", "1:75", "s", "-2s"]:
            self.refused(f"-r long.y4m -d long.mkv --frame_cnt={text}", "such as 12.5s")


class Edits(TimeTest):
    def test_a_slate_is_left_out(self):
        self.same("-r long.y4m -d slate.mkv --strict", "-r long.y4m -d long.mkv", "70 frames (0 to 69")
        (found,) = self.summary("-r long.y4m -d slate.mkv")[0]["findings"]
        self.assertEqual((found["start"], found["end"]), (0, 2.8))
        self.identical("-r long.y4m -d slate.mkv --frame_cnt 20", 20, "70 frames")

    def test_edits_that_keep_the_length(self):
        (back,) = self.summary("-r long.y4m -d back.mkv")
        self.assertEqual(runs(back), [(0, 0, 30), (36, 30, 90), (126, 126, 74)])
        self.assertEqual(findings(back), [("frames_left_out", "distorted", 120, 6), ("frames_missing", "reference", 30, 6)])

    def test_scores_from_before_a_late_edit_are_those_of_clean_files(self):
        self.ffmpeg("long.y4m", f"-frames {LONG - 5} clean.y4m")
        for metrics in ["-m version=vmaf_estimate", "-n --feature psnr:enable_apsnr=true --feature motion --subsample 3"]:
            self.same("-r long.y4m -d late_stall.mkv", "-r clean.y4m -d clean.y4m", "[frames_left_out]", "[frames_missing]", metrics=metrics)

    def test_an_edit_among_the_last_pairs_is_followed(self):
        for count in [1, 31, 33, 40, 121, 126]:
            self.assertEqual(self.vmaf(f"-r long.y4m -d back.mkv --frame_cnt {count}").column("psnr_y"), [60] * count)
        self.ffmpeg("long.y4m", f"-frames {LONG - 3} short.y4m", f"-vf {without('between(n,185,187)')} cut.y4m")
        self.assertEqual(runs(self.summary("-r short.y4m -d cut.y4m")[0]), [(0, 0, 185), (188, 185, 9)])

    def test_only_so_much_may_be_missing(self):
        self.ffmpeg("long.y4m", f"-vf {without('lt(n,12)')} {LOSSLESS} twelve.mkv", f"-vf {without('lt(n,13)')} {LOSSLESS} more.mkv")
        self.identical("-r long.y4m -d twelve.mkv", LONG - 12, "[frames_missing]")
        self.identical("-r long.y4m -d twelve.mkv --frame_cnt 2", 2, "[frames_missing]")
        self.refused("-r long.y4m -d more.mkv", "lacks 13 frames", "--shortest")
        self.identical("-r long.y4m -d more.mkv --shortest", LONG - 13, "[frames_missing]")

    def test_a_freeze_and_a_blackout_are_scored_and_listed(self):
        faults = "split[a][b];[a][b]freezeframes=first=40:last=69:replace=39,drawbox=t=fill:enable='between(n,100,109)'"
        self.ffmpeg("long.y4m", f'-vf "{faults}" {LOSSLESS} faults.mkv')
        (faulty,) = self.summary("-r long.y4m -d faults.mkv")
        self.assertEqual(runs(faulty), [(0, 0, LONG)])
        self.assertEqual(findings(faulty), [("frozen", "distorted", 40, 30), ("frames_replaced", "distorted", 100, 10)])

    def test_the_flags_fix_the_rule(self):
        for flags in ["--pair order", "--as_is"]:
            self.refused(f"-r long.y4m -d slate.mkv {flags}", "[lengths_differ]")
            self.assertEqual(runs(self.summary(f"-r long.y4m -d back.mkv {flags}")[0]), [(0, 0, LONG)])

    def test_unequal_skips_of_a_sound_y4m_pair_are_meant(self):
        shifted = "-r long.y4m -d long.y4m --frame_skip_dist 1 --frame_cnt 50"
        self.assertNotIn(60, self.score(shifted, "[misaligned]", "[picture_shifted]").column("psnr_y"))
        self.identical(f"{shifted} --align", 50, "[frames_missing]")

    def test_other_footage(self):
        self.ffmpeg(f"-f lavfi -i mandelbrot=160x96:r=24000/1001,format=yuv420p,trim=end_frame={FRAMES}", "other.y4m", f"{H264} other.mp4")
        self.refused("-r ref.y4m -d other.mp4", "--as_is", "[unrelated]")
        self.score("-r ref.y4m -d other.mp4 --as_is")
        self.assertEqual(self.vmaf("-r ref.y4m -d other.y4m").log, self.score("-r ref.y4m -d other.y4m --as_is").log)
        self.assertIn("warning", self.vmaf("-r ref.y4m -d other.y4m").said)

    def test_still_scenes_and_fades_raise_nothing(self):
        still = f"trim=end_frame=1,loop={FRAMES - 1}:1,{RETIME}"
        self.ffmpeg(
            "ref.y4m",
            f"-vf {still} still.y4m",
            f"-vf {still} -c:v libx264 -crf 38 still.mp4",
            f"-vf {still},noise=alls=12:allf=t noisy.y4m",
            f"-vf {still},geq=lum=p(X\\\\,Y)/2+2*N:cb=128 fade.y4m",
            f"-vf {still},geq=lum=p(X\\\\,Y)/2+2*N+2:cb=128 brighter.y4m",
        )
        self.score("-r still.y4m -d still.mp4")
        self.score("-r noisy.y4m -d still.mp4")
        self.score("-r noisy.y4m -d still.mp4 --align")
        self.score("-r fade.y4m -d brighter.y4m")


class WaysOfReading(TimeTest):
    NAMES = ("long", "slate", "back", "late_stall", "ten")

    def log_of(self, name):
        return (self.folder / f"{name}.csv").read_text()

    def test_each_rendition_of_a_ladder_has_its_own_match(self):
        ladder = self.summary("-r long.y4m -d " + " ".join(f"{name}.mkv" for name in self.NAMES))
        logs = [self.log_of(name) for name in self.NAMES]
        for name, rendition, log in zip(self.NAMES, ladder, logs):
            self.assertEqual(rendition, self.summary(f"-r long.y4m -d {name}.mkv")[0])
            self.assertEqual(log, self.log_of(name))

    def test_pipes_give_what_files_give(self):
        for name in self.NAMES:
            with self.subTest(name):
                expected = self.vmaf(f"-r long.y4m -d {name}.mkv").log
                self.assertEqual(self.vmaf("-r long.y4m -d -", stdin=f"{name}.mkv").log, expected)
                self.assertEqual(self.vmaf(f"-r - -d {name}.mkv", stdin="long.y4m").log, expected)

    def test_a_long_pipe_is_aligned_window_by_window_and_no_further(self):
        small = "-f lavfi -i nullsrc=16x16:r=25,format=gray,geq='128+90*sin(X*Y+N*(0.05+X/170+Y/230))',trim=end_frame=11000"
        self.ffmpeg(small, "tiny.y4m")
        self.ffmpeg("tiny.y4m", f"-vf tpad=start=900,{without('between(n,9000,9004)')} edited.y4m", "-vf tpad=start=5000 far.y4m",
                    "-vf framestep=2 half.y4m")
        for name, expected in [("edited", [(0, 900, 8100), (8105, 9000, 2895)]), ("half", [(0, 0, 5500)])]:
            self.assertEqual(runs(self.summary("-r tiny.y4m -d -", stdin=f"{name}.y4m")[0]), expected)
        self.refused("-r tiny.y4m -d -", "within 4096 frames", stdin="far.y4m")
        self.assertEqual(runs(self.summary("-r tiny.y4m -d far.y4m")[0]), [(0, 5000, 11000)])

    def test_streamed_lines_are_final(self):
        for name in ["slate", "late_stall"]:
            run = self.vmaf(f"-r long.y4m -d {name}.mkv --jsonl lines")
            lines = [json.loads(line) for line in (self.folder / "lines").read_text().splitlines()]
            self.assertEqual([line["metrics"]["psnr_y"] for line in lines], run.column("psnr_y"))
            self.assertEqual(set(run.column("psnr_y")), {60})

    def merged(self, videos, *ranges):
        for number, flags in enumerate(ranges):
            done = self.command(f"{videos} -n --feature psnr --feature motion --chunk {number}.chunk --range {flags}")
            self.assertEqual(done.status, 0, done.said)
        chunks = " ".join(f"{number}.chunk" for number in range(len(ranges)))
        return self.command(f"merge {chunks} --csv --precision max -o - --summary merged.json")

    def test_chunks_of_shifted_pairs_merge_exactly(self):
        for name in self.NAMES[1:]:
            for ranges in [("0:20", "20:70", "70:"), ("0:75", "75: --match_from 0.chunk")] + [("0:140", "140:170", "170:")] * (name != "ten"):
                with self.subTest(f"{name} {ranges}"):
                    videos = f"-r long.y4m -d {name}.mkv"
                    (whole,) = self.summary(videos)
                    merge = self.merged(videos, *ranges)
                    self.assertEqual(merge.log, self.log_of(name), merge.said)
                    (merged,) = json.loads((self.folder / "merged.json").read_text())["renditions"]
                    self.assertEqual((merged["frame_map"], merged["findings"]), (whole["frame_map"], whole["findings"]))

    def test_a_match_that_was_only_assumed_is_not_passed_on(self):
        videos = "-r long.y4m -d back.mkv"
        self.assertEqual(self.merged(videos, "150:", "0:150 --match_from 0.chunk").log, self.vmaf(videos).log)

    def test_a_match_of_other_videos_is_refused(self):
        self.merged("-r long.y4m -d slate.mkv", "0:")
        self.assertIn("other videos", self.command("-r long.y4m -d back.mkv --chunk x --match_from 0.chunk").said)
        self.assertIn("another pair", self.command("-r long.y4m -d slate.mkv --pair order --chunk x --match_from 0.chunk").said)
        self.refused("-r long.y4m -d slate.mkv --match_from 0.chunk", "needs --chunk")


if __name__ == "__main__":
    unittest.main()
