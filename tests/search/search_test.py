"""`vmaf search`, with the real FFmpeg."""

import os
import shlex
import signal
import subprocess
import time
import unittest

from searching import MODEL, X264, EncodingTest
from support import VMAF

SEARCH = f"search -r source.y4m {X264}"


class Search(EncodingTest):
    def test_the_setting_meets_the_target_and_the_next_does_not(self):
        cases = [(f"{MODEL} --target 90", MODEL, "vmaf", "mean", 90), ("--target psnr_y:p5=36", "-n --feature psnr", "psnr_y", "p5", 36)]
        for flags, metrics, score, statistic, limit in cases:
            found = self.answer(f"{SEARCH} {flags}")["search"]
            self.shell(found["command"] + " -y")
            exact = self.scored(f"-r source.y4m -d source_libx264.mkv {metrics}")
            self.assertEqual(([exact["scores"][score][statistic]], exact["bitrate"]), (list(found["scores"].values()), found["bitrate"]))
            self.ffmpeg(f"-i source.y4m -y -preset veryfast -crf {found['value'] + 1} cheaper.mkv")
            cheaper = self.scored(f"-r source.y4m -d cheaper.mkv {metrics}")
            self.assertTrue(cheaper["scores"][score][statistic] < limit <= exact["scores"][score][statistic])

    def test_every_target_counts_in_its_own_direction(self):
        loose, strict = "--target ssimulacra2:20", "--target butteraugli_3norm:2"
        values = [self.answer(f"{SEARCH} {targets}")["search"] for targets in (loose, strict, f"{loose} {strict}")]
        self.assertGreater(values[0]["value"], values[1]["value"])
        self.assertEqual(values[2]["value"], values[1]["value"])
        self.assertLessEqual(values[2]["scores"]["butteraugli_3norm"], 2)

    def test_a_target_out_of_reach_gives_the_nearest(self):
        found = self.answer(f"{SEARCH} --target psnr_y:59 --quality_range 20:40", status=3)
        self.assertEqual((found["passed"], found["search"]["value"]), (False, 20))
        self.assertIn(b"cannot reach psnr_y of at least 59", self.vmaf(*shlex.split(f"{SEARCH} --target psnr_y:59 --quality_range 20:40"), status=3).stdout)

    def test_the_cache_serves_only_the_same_probe(self):
        def cached(flags=""):
            return {probe["cached"] for probe in self.answer(f"{SEARCH} --target psnr_y:36 {flags}")["search"]["probes"]}

        self.assertEqual([cached(), cached(), cached("--no_cache")], [{False}, {True}, {False}])
        for flags in ["--encoder_args '-bf 0'", "--feature psnr:min_sse=0.5", "--display 320x192"]:
            self.assertEqual(cached(flags), {False}, flags)
        for path in (self.folder / "cache/lockstep/probes").iterdir():
            path.write_bytes(path.read_bytes()[:-9])
        self.assertEqual(cached(), {False})
        self.ffmpeg("-f lavfi -i mandelbrot=160x96:r=25 -frames 20 -pix_fmt yuv420p -y source.y4m")
        self.assertEqual(cached(), {False})
        self.assertIn("[cache_unwritable]", self.said(f"{SEARCH} --target psnr_y:36 --cache source.y4m/below", 0))

    def test_samples_are_the_sources_own_frames_and_the_encode_is_checked(self):
        self.write_scenes("long.mp4", 120)
        # Its sound starts earlier, so FFmpeg would seek to other frames than these.
        self.ffmpeg("-itsoffset 0.3 -i long.mp4 -f lavfi -i sine=d=3 -c:v copy long.ts")
        for name in ["long.mp4", "long.ts"]:
            found = self.answer(f"search -r {name} {X264} --target psnr_y:40 --samples 6 --encode {name}.mkv")["search"]
            self.assertEqual((found["method"], len({probe["first_frame"] for probe in found["probes"]})), ("samples", 6))
            self.assertAlmostEqual(found["encodes"][0]["scores"]["psnr_y"], 40, delta=1.5)
            exact = self.scored(f"-r {name} -d {name}.mkv -n --feature psnr")["scores"]["psnr_y"]["mean"]
            self.assertEqual(found["scores"], {"psnr_y": exact})
            self.assertGreaterEqual(exact, 40)
        self.shell("ffmpeg -i long.ts.mkv -map 0:a -f null -")
        self.assertIn("[would_overwrite]", self.said(f"{SEARCH} --target psnr_y:40 --encode long.mp4", 255))
        self.assertIn("[tried_whole]", self.said(f"search -r long.mp4 {X264} --target psnr_y:min=30 --samples 6", 0))

    def test_arguments_that_samples_would_misjudge_are_tried_whole(self):
        self.ffmpeg("-f lavfi -i testsrc2=64x64:r=25:d=61 -preset ultrafast -crf 8 long.mp4")
        search = "search -r long.mp4 --encoder libx264 --encoder_args '-preset ultrafast' --target psnr_y:9 --quality_range 30:31"
        cases = {
            "-vf scale=min(64\\,iw):-2,hqdn3d": "samples",
            "-vf fade=out:st=50:d=2": "whole",
            "-vf eq=brightness=t/999:eval=frame": "whole",
            "-maxrate 20k -bufsize 40k": "whole",
            "-x264-params vbv-maxrate=20:vbv-bufsize=40": "whole",
        }
        for arguments, method in cases.items():
            self.assertEqual(self.answer(f"{search} --encoder_args '{arguments}'")["search"]["method"], method, arguments)
        self.assertEqual(self.answer(f"{search} --encoder_args '-maxrate 9M -bufsize 9M' --samples 4")["search"]["method"], "samples")
        self.assertIn("[scenes_depend_on_time]", self.said(f"{search} --encoder_args '-vf fade=in:0:25' --per_scene", 1))

    def test_the_container_does_not_change_the_frames(self):
        self.ffmpeg("-f lavfi -i testsrc2=160x96:r=25:d=2 -vf select=lt(mod(n\\,5)\\,3) -crf 4 varying.mkv")
        for number, arguments in enumerate(["", "--encoder_args '-r 25'"]):
            found = self.answer(f"search -r varying.mkv {X264} {arguments} --target psnr_y:33 --encode {number}.mp4")["search"]
            (probe,) = (probe for probe in found["probes"] if probe["value"] == found["value"])
            self.assertEqual([encode["scores"] for encode in found["encodes"]], [probe["scores"]])

    def test_zones_give_each_scene_its_setting(self):
        self.write_scenes("long.mp4", 30)
        for encoder, av1an in [("libx264", "x264"), ("libx265", "x265")]:
            flags = f"--encoder {encoder} --encoder_args '-preset veryfast -{av1an}-params keyint=90' --per_scene --zones zones.txt"
            found = self.answer(f"search -r long.mp4 --target psnr_y:38 {flags}")["search"]
            values = [scene["value"] for scene in found["scenes"]]
            lines = [f"{30 * i} {30 * i + 30} {av1an} --crf {value}" for i, value in enumerate(values)]
            self.assertEqual((self.folder / "zones.txt").read_text().splitlines(), lines)
            self.assertGreater(max(values) - min(values), 3)
            self.shell(found["command"] + " -y")
            for i, scene in enumerate(found["scenes"]):
                part = f"-r long.mp4 -d long_scenes.mkv --frame_skip_ref {30 * i} --frame_skip_dist {30 * i} --frame_cnt 30 --as_is"
                exact = self.scored(f"{part} -n --feature psnr")["scores"]["psnr_y"]["mean"]
                self.assertGreater(exact, scene["scores"]["psnr_y"] - 2, f"{encoder}, scene {i}")
                if i < 3:  # The last is nearly still, and keeps the quality that its key frame takes over from the one before.
                    self.assertLess(exact, scene["scores"]["psnr_y"] + 2, f"{encoder}, scene {i}")

    def test_names_stay_names(self):
        for name in ["-it's a \"film\" $(touch x);.y4m", "take:2 100%.y4m"]:
            (self.folder / name).write_bytes((self.folder / "source.y4m").read_bytes())
            flags = f"-r {shlex.quote(name)} {X264} --target psnr_y:36 --encode {shlex.quote(name + '.mp4')}"
            command = self.answer(f"search {flags}")["search"]["command"]
            made = (self.folder / f"{name}.mp4").read_bytes()
            (self.folder / f"{name}.mp4").unlink()
            self.shell(command)
            self.assertEqual((self.folder / f"{name}.mp4").read_bytes(), made)
        self.assertFalse((self.folder / "x").exists())

    def test_each_failure_has_its_own_message(self):
        self.ffmpeg("-i source.y4m -s 161x97 odd.y4m")
        search = "search -r source.y4m --target psnr_y:36"
        cases = {
            "--encoder libx264 --ffmpeg no/such/ffmpeg": "[ffmpeg_missing]",
            "--encoder x264": "the nearest is libx264",
            "--encoder libx264 --encoder_args '-preset tardy'": "invalid preset 'tardy'",
            "--encoder mpeg4 --quality_flag crf --quality_range 2:31": "[setting_unused]",
            "--encoder libx264 --target psnr_q:30": "the nearest is psnr_y",
            "--encoder libx264 --target psnr:30": "the nearest is psnr_y",
            "--encoder libx264 -r -": "[source_not_a_file]",
            "--encoder libx264 --encode a.webm": "[container_refused]",
            "--encoder libx264 --encode a.mp4 --encoder_args '-preset tardy'": "[encoder_failed]",
            "--encoder libx264 -r odd.y4m": "'-vf crop=160:96:0:0'",
        }
        for flags, cause in cases.items():
            self.assertIn(cause, self.said(f"{search} {flags}", 255))
        cases = {
            "--encoder mpeg4": "[encoder_unknown]",
            "--encoder libx264 --encoder_args '-crf:v 20'": "[encoder_argument_taken]",
            "--encoder libx265 --encoder_args '-x265-params bframes=2:qp=20'": "[encoder_argument_taken]",
            "--encoder libx264 --encoder_args '-vf null,trim=start=1'": "[encoder_argument_taken]",
            "--encoder libx264 --quality_range 55:70": "end at 51",
            "--encoder libx264 --color_trc_dist bt709": "leave it out",
            "--encoder libsvtav1 --per_scene --encode a.mkv": "[no_zones]",
            "--encoder libx264 --encode a.mkv --html a.mkv": "two outputs",
        }
        for flags, cause in cases.items():
            self.assertIn(cause, self.said(f"{search} {flags}", 1))

    def test_the_cause_of_a_failure_outlasts_the_lines_after_it(self):
        stand_in = self.write_ffmpeg('case "$*" in *-crf*) echo "the cause" >&2; seq 40 >&2; exit 1;; esac')
        self.assertRegex(self.said(f"{SEARCH} --target psnr_y:36 {stand_in}", 255), r"the cause\n  1\n  2\n  3\n  \.\.\.\n  37")

    def test_an_encode_that_stops_short_is_not_scored(self):
        stand_in = self.write_ffmpeg('case "$*" in *-crf*) for last; do :; done; exec ffmpeg -i source.y4m -frames 9 "$last";; esac')
        self.assertIn("[encode_incomplete]", self.said(f"{SEARCH} --target psnr_y:36 {stand_in}", 255))

    def test_an_interruption_ends_the_encoders_and_leaves_no_file(self):
        self.write_scenes("long.mp4", 120)
        for stage, flags in [("pipe:0", "--samples 4"), (".vmaf-", "--encode whole.mkv")]:
            stand_in = self.write_ffmpeg(f'case "$*" in *{stage}*) for last; do :; done; : >"$last"; echo $$ >>pids; exec sleep 100;; esac')
            pids = self.folder / "pids"
            pids.write_text("")
            words = shlex.split(f"search -r long.mp4 {X264} --target psnr_y:36 {flags} {stand_in}")
            with subprocess.Popen([VMAF, *words], cwd=self.folder, stderr=subprocess.PIPE) as search:
                while not pids.read_text() and search.poll() is None:
                    time.sleep(0.01)
                search.send_signal(signal.SIGINT)
                self.assertEqual((search.communicate(timeout=60)[1], search.returncode), (b"\nvmaf: interrupted\n", -signal.SIGINT))
            for pid in pids.read_text().split():
                self.assertRaises(ProcessLookupError, os.kill, int(pid), 0)
        self.assertFalse((self.folder / "whole.mkv").exists())

    def test_a_terminal_shows_the_progress(self):
        self.assertRegex(self.on_terminal(*shlex.split(f"{SEARCH} --target psnr_y:36")), r"\r\[ *\] +0%  encoding crf 26")


if __name__ == "__main__":
    unittest.main()
