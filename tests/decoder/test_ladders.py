"""Several renditions in one run, and the models that depend on a rendition."""

import os
import subprocess
import unittest

from videos import EXACT, H264, LOSSLESS, METRICS, VideoTest


class Ladders(VideoTest):
    def check(self, reference: str, names: list[str], flags: str, stdin: str | None = None) -> None:
        metrics = f"{METRICS} -m version=vmaf_estimate".removeprefix("-n ")
        renditions = " ".join(f"-d {name}" for name in names)
        run = self.vmaf(f"-r {'-' if stdin else reference} {renditions} {flags} -o {{name}}.csv", metrics, stdin)
        self.assertEqual(run.status, 0, run.said)
        for name in names:
            with self.subTest(name):
                alone = self.vmaf(f"-r {reference} -d {name} {flags}", metrics)
                self.assertEqual(alone.status, 0, alone.said)
                self.assertEqual((self.folder / name).with_suffix(".csv").read_text(), alone.log)

    def test_logs_equal_those_of_separate_runs(self) -> None:
        half = "-vf select='not(mod(n\\,2))'"
        made = {
            "small.mp4": f"-s 80x48 {H264}",
            "short.mkv": f"-frames 25 {H264}",
            "deep.mp4": f"-pix_fmt yuv420p10le {H264}",
            "fine.mkv": f"-pix_fmt yuv444p {H264}",
            "half.mp4": f"{half} {H264}",
            "tiny.mkv": f"{half} -s 80x48 {H264}",
            "thirty.mp4": f"-vf fps=30 {H264}",
        }
        self.ffmpeg("ref.y4m", *(f"{options} {name}" for name, options in made.items()))
        self.check("ref.mp4", ["dis.mp4", *made], "--shortest")
        self.check("ref.y4m", ["short.mkv", "deep.mp4", "dis.mp4"], "--shortest --frame_skip_ref 2 --frame_skip_dist 2", "ref.y4m")

    def test_each_rendition_needs_a_log_of_its_own(self) -> None:
        self.refused("-r ref.y4m -d ref.mp4 -d dis.mp4 -o log.csv", "{name}")
        self.refused("-r dis.mp4 -d ref.mp4 -d ./ref.mp4 -o {name}.csv", "[same_output]")

    def test_a_report_is_named_after_its_one_rendition(self) -> None:
        self.score("-r ref.y4m -d dis.mp4 --summary {name}.json --html {name}.html")
        self.assertTrue((self.folder / "dis.json").exists() and (self.folder / "dis.html").exists())
        for flag in ["--summary", "--html"]:
            self.refused(f"-r ref.y4m -d ref.mp4 -d dis.mp4 -o {{name}}.csv {flag} {{name}}.out", "one file for all")


class V1(VideoTest):
    def setUp(self) -> None:
        text = subprocess.run([os.environ["VMAF"], "help", "all"], capture_output=True, text=True, check=True).stdout
        if any(line not in text for line in ["  vmaf_v1.0.16_3d0h\n", "\ncambi:", "\nspeed_chroma:"]):
            self.skipTest("this build has no v1 model")

    def test_decoded_files_are_measured_at_ten_bits_with_the_encodes_size(self) -> None:
        self.ffmpeg("ref.y4m", f"-frames 3 -s 640x384 {LOSSLESS} big.mkv", f"-frames 3 -s 400x240 {H264} small.mp4")
        self.ffmpeg("big.mkv", "-pix_fmt yuv420p10le big.y4m")
        self.ffmpeg("small.mp4", f"-vf scale=640:384:flags={EXACT} -pix_fmt yuv420p10le small.y4m")
        clean = "version=vmaf_v1.0.16_3d0h:cambi.enc_width=400:cambi.enc_height=240:cambi.enc_bitdepth=8"
        said = ["vmaf_v1.0.16_3d0h suits", "is scaled", "same step", "left shift", "at 400x240", "as 8-bit"]
        self.same("-r big.mkv -d small.mp4 -m auto", f"-r big.y4m -d small.y4m -m {clean}", *said, metrics="")

    def test_rungs_of_several_sizes_score_as_they_do_alone(self) -> None:
        rungs = {"a.mp4": "640x384", "b.mp4": "400x240", "c.mp4": "320x192", "d.mp4": "400x240 -crf 35"}
        self.ffmpeg("ref.y4m", f"-frames 4 -s 640x384 {LOSSLESS} top.mkv", *(f"-frames 4 {H264} -s {size} {name}" for name, size in rungs.items()))
        run = self.vmaf(f"-r top.mkv -d {' '.join(rungs)} -o {{name}}.csv", "-m auto")
        self.assertEqual(run.status, 0, run.said)
        for name in rungs:
            self.assertEqual((self.folder / name).with_suffix(".csv").read_text(), self.vmaf(f"-r top.mkv -d {name}", "-m auto").log)

    def test_the_smallest_rungs_are_analysed_at_the_least_size_of_cambi(self) -> None:
        for big, rung, least in [("640x360", "192x108", "216x150"), ("360x640", "108x192", "180x216")]:
            self.ffmpeg("ref.y4m", f"-frames 2 -vf scale={big},setsar=1 {LOSSLESS} big.mkv",
                        f"-frames 2 -vf scale={rung},setsar=1 {H264} rung.mp4")
            run = self.vmaf("-r big.mkv -d rung.mp4", "-m version=vmaf_v1.0.16_3d0h")
            self.assertEqual(run.status, 0, run.said)
            self.assertIn(f"at {least}", run.said)

    def test_the_automatic_model_follows_size_and_rate(self) -> None:
        self.ffmpeg("-r 60 -i ref.y4m", "-frames 1 -s 640x384 fast.y4m")
        self.score("-r fast.y4m -d fast.y4m", "vmaf_v1.0.16_hfr_3d0h suits 640x384 at 60 fps", metrics="-m auto")
        run = self.vmaf("-r ref.y4m -d ref.y4m --display 3840x2160 --frame_cnt 1", "-m auto:name=tv")
        self.assertIn("vmaf_v1.0.16_1d5h_2160 suits", run.said)
        self.assertEqual(len(run.column("tv")), 1)


if __name__ == "__main__":
    unittest.main()
