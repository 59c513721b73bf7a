"""What a report knows of single frames and scenes, read from its data without a browser, and --maps."""

import array
import base64
import json
import re
import shutil
import subprocess
import unittest

from support import CommandTest, give_up, psnr

for tool in ["ffmpeg", "ffprobe"]:
    if not shutil.which(tool):
        give_up(f"there is no {tool}")

MODEL = ["-m", "model.json"]
THREE_SCENES = (
    "-f lavfi -i testsrc2=s=256x144:r=25:d=2 -f lavfi -i mandelbrot=s=256x144:r=25 -f lavfi -i testsrc=s=256x144:r=25:d=1.6 "
    "-filter_complex [1]trim=end_frame=30[b];[0][b][2]concat=3,format=yuv420p ref.y4m"
)


class FramesTest(CommandTest):
    def bulk(self, *words, stdin=b""):
        page = self.vmaf(*words, "--html", "-", stdin=stdin).stdout.decode()
        return json.loads(re.search(r'id="bulk"[^>]*>(.*?)</script>', page, re.DOTALL)[1])

    def pixels(self, file):
        command = ["ffmpeg", "-v", "error", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        return subprocess.run(command, input=file, capture_output=True, check=True).stdout

    def first_pixel(self, picture):
        return list(self.pixels(base64.b64decode(picture["details"][0]["image"].split(",")[1]))[:3])

    def shown(self, bulk):
        return sorted((view["rendition"], view["frame"]) for still in bulk["stills"] for view in still["views"])

    def write_ladder(self):
        self.ffmpeg(THREE_SCENES)
        self.ffmpeg("-i ref.y4m -crf 30 -bf 3 high.mp4 -s 128x72 -crf 36 low.mp4")
        return ["-r", "ref.y4m", "-d", "high.mp4", "low.mp4", *MODEL]

    def test_frames_that_were_kept_are_those_that_are_read_again(self):
        ladder = self.write_ladder()
        # Ten frames are missing, which the job notices only after it has scored many wrong pairs.
        self.ffmpeg("-i ref.y4m -vf select=not(between(n\\,20\\,29)),setpts=N/25/TB -crf 30 cut.mp4")
        for run in [ladder, [*ladder, "--subsample", "3"], [*ladder[:4], "cut.mp4", *MODEL]]:
            self.vmaf(*run, "--chunk", "part")
            kept = self.bulk(*run, "--show", "1.5s")
            self.assertGreater(len(kept["stills"]), 1)
            self.assertEqual(kept, self.bulk("merge", "part", "--show", "1.5s"))

    def test_a_pipe_has_pictures_of_its_worst_and_of_the_requested_frames(self):
        self.write_pair([{21: 40, 50: 20, 79: 30}.get(frame, 1 + frame % 2) for frame in range(80)])
        flags = ["-r", "ref.y4m", *MODEL, "--show", "7", "--show", "3.45s"]
        piped = self.bulk(*flags, "-d", "-", stdin=(self.folder / "dis.y4m").read_bytes())
        self.assertEqual(self.shown(piped), [(0, frame) for frame in (1, 7, 21, 34, 50, 79)])
        self.assertEqual([still["requested"] for still in piped["stills"]], [False, True, False, True, False, False])
        self.assertEqual(piped["stills"], self.bulk(*flags, "-d", "dis.y4m")["stills"])

    def test_so_it_has_without_a_prediction(self):
        self.write_pair([{21: 40}.get(frame, 1) for frame in range(30)])
        piped = self.bulk("-r", "ref.y4m", "-d", "-", "-n", *MODEL, stdin=(self.folder / "dis.y4m").read_bytes())
        self.assertIn((0, 21), self.shown(piped))

    def test_each_frame_of_the_reference_is_stored_once(self):
        stills = self.bulk(*self.write_ladder())["stills"]
        self.assertEqual(len({still["reference"]["whole"] for still in stills}), len(stills))
        self.assertEqual({len(still["views"]) for still in stills}, {2})

    def test_a_frame_that_was_not_scored_is_named(self):
        self.write_pair([1, 2, 3])
        run = ["-r", "ref.y4m", "-d", "dis.y4m", *MODEL]
        for place in ["3", "0.3s"]:
            self.assertRegex(self.refusal(*run, "--html", "page.html", "--show", place, status=0), r"0 to 2.*\[frame_not_shown\]")
        self.assertEqual(self.refusal(*run, "--html", "page.html", "--show", "0.29s", "-o", "log", status=0), "")
        self.assertIn("--html FILE or --maps FOLDER", self.refusal(*run, "--show", "1", status=1))
        (self.folder / "raw.yuv").write_bytes(bytes(range(256)) * 6)
        raw = ["-r", "raw.yuv", "-d", "raw.yuv", "-w", "32", "-h", "32", "-p", "420", "-b", "8", "--as_is", *MODEL]
        self.assertIn("[no_times]", self.refusal(*raw, "--html", "page.html", "--show", "1s", status=1))

    def test_hdr_is_tone_mapped(self):
        """100 cd/m2 lie below the knee, where reference white is the screen's. Brighter greys stay apart."""
        pq_codes = {100: 509, 1000: 723, 4000: 855}
        greys = {}
        for light, code in pq_codes.items():
            frame = array.array("H", [code] * 32 * 32 + [512] * 512).tobytes()
            (self.folder / "hdr.y4m").write_bytes(b"YUV4MPEG2 W32 H32 F10:1 Ip C420p10\nFRAME\n" + frame)
            tags = ["--color_trc_ref", "smpte2084", "--color_trc_dist", "smpte2084"]
            (still,) = self.bulk("-r", "hdr.y4m", "-d", "hdr.y4m", "-n", "--feature", "psnr", *tags)["stills"]
            self.assertTrue(still["tone_mapped"])
            (greys[light],) = set(self.first_pixel(still["reference"]))
        self.assertAlmostEqual(greys[100], 255 * (100 / 203) ** (1 / 2.4), delta=1)
        self.assertTrue(240 < greys[1000] < greys[4000] < 255, greys)

    def test_types_and_sizes_are_those_of_ffprobe(self):
        self.ffmpeg(THREE_SCENES)
        self.ffmpeg("-i ref.y4m -bf 3 h264.mp4 -bf 3 h264.ts -c:v mpeg2video -bf 2 mpeg2.mkv")
        for name in ["h264.mp4", "h264.ts", "mpeg2.mkv"]:
            command = ["ffprobe", "-v", "error", "-show_entries", "frame=pict_type,pkt_size", "-of", "json", name]
            frames = json.loads(subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout)["frames"][10:]
            (coding,) = self.bulk("-r", "ref.y4m", "-d", name, *MODEL, "--frame_skip_ref", "10", "--frame_skip_dist", "10")["renditions"]
            self.assertEqual(coding["types"], "".join(frame["pict_type"] for frame in frames))
            self.assertEqual(list(array.array("I", base64.b64decode(coding["bytes"]))), [int(frame["pkt_size"]) for frame in frames])

    def test_scenes_follow_the_cuts_in_a_run_and_in_a_merge(self):
        ladder = self.write_ladder()
        self.vmaf(*ladder, "--summary", "whole.json", "-o", "{name}.json", "--precision", "max")
        scenes = self.read_json("whole.json")["renditions"][1]["scenes"]
        self.assertEqual([(each["first_frame"], each["frames"], each["start"]) for each in scenes], [(0, 50, 0), (50, 30, 2), (80, 40, 3.2)])
        self.assertAlmostEqual(scenes[2]["end"], 4.8)
        middle = [frame["metrics"]["vmaf"] for frame in self.read_json("low.json")["frames"][50:80]]
        for statistic, value in {"mean": sum(middle) / 30, "min": min(middle), "max": max(middle)}.items():
            self.assertAlmostEqual(scenes[1]["scores"]["vmaf"][statistic], value)
        self.vmaf(*ladder, "--range", ":50", "--chunk", "a")
        self.vmaf(*ladder, "--range", "50:", "--chunk", "b")
        self.vmaf("merge", "a", "b", "--summary", "merged.json")
        self.assertEqual(self.read_json("merged.json")["renditions"][1]["scenes"], scenes)

    def test_worst_frames_follow_each_scores_direction(self):
        self.write_pair([{5: 9, 25: 20}.get(frame, 1) for frame in range(30)])
        bulk = self.bulk("-r", "ref.y4m", "-d", "dis.y4m", "--feature", "float_ansnr", "-m", "model.json:psnr.enable_mse=true")
        worst = bulk["renditions"][0]["worst"]
        self.assertEqual([(each["frame"], round(each["score"], 6)) for each in worst["vmaf"]], [(25, round(psnr(20), 6)), (5, round(psnr(9), 6))])
        self.assertEqual([(each["frame"], each["score"]) for each in worst["mse_y"]], [(25, 400), (5, 81)])
        self.assertEqual([each["label"] for each in bulk["scores"][:4]], ["VMAF (model)", "Float ANSNR", "Float ANPSNR", "PSNR Y"])

    def test_fifteen_renditions_of_noise_fit_into_six_megabytes_and_a_requested_frame_keeps_its_size(self):
        self.ffmpeg("-f lavfi -i testsrc2=s=960x540:r=1:d=5,noise=alls=90:allf=t -pix_fmt yuv420p ref.y4m")
        names = [f"{index}.y4m" for index in range(15)]
        self.ffmpeg("-i ref.y4m " + " ".join(f"-vf eq=brightness=0.1:enable=eq(n\\,{index % 5}) {name}" for index, name in enumerate(names)))
        self.vmaf("-r", "ref.y4m", "-d", *names, *MODEL, "--as_is", "--html", "page.html")
        page = (self.folder / "page.html").read_text()
        self.assertLess(len(page), 6e6)
        self.assertEqual(page.count('"id":"lost_detail"'), 15)

        bulk = self.bulk("-r", "ref.y4m", "-d", *names[:5], *MODEL, "--as_is", "--show", "2")
        wholes = {still["requested"]: base64.b64decode(still["reference"]["whole"].split(",")[1]) for still in bulk["stills"]}
        self.assertEqual(len(self.pixels(wholes[True])), 3 * 960 * 540)
        self.assertLess(len(self.pixels(wholes[False])), 3 * 960 * 540)

    def test_maps_are_written_as_png(self):
        self.ffmpeg("-f lavfi -i color=gray:s=256x224:r=10:d=0.5,noise=alls=60,gblur=0.8 -pix_fmt yuv420p ref.y4m")
        self.ffmpeg("-i ref.y4m -filter_complex split[a][b];[b]crop=96:96:160:0,gblur=4[c];[a][c]overlay=160:0:enable=eq(n\\,3) dis.y4m")
        run = ["-r", "ref.y4m", "-d", "dis.y4m", *MODEL, "--feature", "ssimulacra2"]
        self.vmaf(*run, "--maps", "new/worst")
        kinds = ["banding", "lost_detail", "lost_information", "ssimulacra2"]
        self.assertEqual(sorted(path.name for path in (self.folder / "new/worst").iterdir()), [f"dis_000003_{kind}.png" for kind in kinds])
        pixels = self.pixels((self.folder / "new/worst/dis_000003_lost_information.png").read_bytes())
        blurred, sharp = (pixels[3 * (256 * y + x) :][:3] for x, y in [(208, 48), (48, 176)])
        self.assertGreater(blurred[0], blurred[2] + 40)
        self.assertLessEqual(max(sharp) - min(sharp), 2)
        self.vmaf(*run, "--maps", "chosen", "--show", "0.1s")
        self.assertEqual({path.name[:10] for path in (self.folder / "chosen").iterdir()}, {"dis_000001"})
        self.assertIn("[no_map_folder]", self.refusal(*run, "--maps", "ref.y4m", status=255))


if __name__ == "__main__":
    unittest.main()
