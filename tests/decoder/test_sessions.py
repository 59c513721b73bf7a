"""Several sessions on one file give what one gives."""

import json
import unittest

from long_videos import GOPS, PAIRS, LongVideoTest
from videos import H264, HEVC

# Scoring is slow enough that the cuts are known long before the first session is through.
SLOW = "-m version=vmaf_estimate --feature psnr"


class Sessions(LongVideoTest):
    def test_each_kind_of_entry(self):
        made = {
            "other_gops.mp4": f"{H264} -g 33",
            "open.mp4": f"{H264} -x264-params open-gop=1:keyint=24:scenecut=0",
            "open.mkv": f"{HEVC}:keyint=24",
            "stream.ts": GOPS,
            "small.mp4": f"{GOPS} -s 80x48",
            "intra.mkv": "-c:v ffv1 -g 1",
        }
        self.ffmpeg("long.y4m", *(f"{options} {name}" for name, options in made.items()))
        for name in ["encode.mp4", "long.y4m", *made]:
            with self.subTest(name):
                self.assertEqual(sum(self.in_segments(f"-r master.mp4 -d {name}")), PAIRS)

    def test_a_video_without_entries_is_read_by_one_session(self):
        made = {"refresh.mp4": "intra-refresh=1:keyint=24", "one_gop.mp4": "keyint=infinite:scenecut=0", "bare.h264": "keyint=24"}
        self.ffmpeg("long.y4m", *(f"{H264} -x264-params {options} {name}" for name, options in made.items()))
        for name in made:
            with self.subTest(name):
                self.assertEqual(self.like_one_session(f"-r master.mp4 -d {name}"), [PAIRS, 0, 0])

    def test_a_session_gets_the_parameter_sets_that_it_has_leapt_over(self):
        self.ffmpeg("long.y4m", f"-frames 100 {GOPS} -bf 0 first.h264", f"-vf trim=start_frame=100 {GOPS} -bf 0 -coder vlc -qp 30 second.h264")
        # Only the first key frame of each part keeps its parameter sets.
        for name in ["first.h264", "second.h264"]:
            _, *units = (self.folder / name).read_bytes().split(b"\0\0\1")
            kept = [unit for place, unit in enumerate(units) if place < 2 or unit[0] & 0x1F not in (7, 8)]
            self.assertLess(len(kept), len(units))
            (self.folder / name).write_bytes(b"\0\0\1".join([b"\0", *kept]))
        self.join("both.h264", "first.h264", "second.h264")
        self.ffmpeg("-r 25 -i both.h264", "-c copy both.mp4")
        self.in_segments("-r master.mp4 -d both.mp4")
        self.ffmpeg("both.h264", "both.y4m")
        self.identical("-r both.y4m -d both.mp4 --frame_skip_ref 200 --frame_skip_dist 200", 100)

    def test_a_new_size_is_noted_once(self):
        self.ffmpeg("long.y4m", f"-frames 100 {GOPS} -bf 0 big.h264", f"-vf trim=start_frame=100 -s 80x48 {GOPS} -bf 0 little.h264")
        self.join("sizes.h264", "big.h264", "little.h264")
        self.ffmpeg("-r 25 -i sizes.h264", "-c copy sizes.ts")
        self.in_segments("-r master.mp4 -d sizes.ts")

    def test_tags_that_linger_from_a_part_before(self):
        parts = {"a": "trim=end_frame=100", "b": "trim=start_frame=100:end_frame=120,scale=out_range=pc", "c": "trim=start_frame=120"}
        self.ffmpeg("long.y4m", *(f"-vf {filters} {GOPS} -bf 0 {name}.h264" for name, filters in parts.items()))
        self.join("tags.h264", "a.h264", "b.h264", "c.h264")
        self.ffmpeg("-r 25 -i tags.h264", "-c copy tags.ts")
        self.in_segments("-r master.mp4 -d tags.ts --as_is")
        whole = self.vmaf("-r master.mp4 -d tags.ts --as_is").column("psnr_y")
        late = self.vmaf("-r master.mp4 -d tags.ts --as_is --frame_skip_ref 200 --frame_skip_dist 200").column("psnr_y")
        self.assertEqual(late, whole[200:])

    def test_damage_before_the_first_wanted_frame(self):
        sound = (self.folder / "encode.mp4").read_bytes()
        (self.folder / "bad_start.mp4").write_bytes(sound[:6000] + bytes(200) + sound[6200:])
        self.refused("-r master.mp4 -d bad_start.mp4", "[damaged_frame]")
        self.assertTrue(self.like_one_session("-r master.mp4 -d bad_start.mp4 --frame_skip_ref 20 --frame_skip_dist 20 --align"))

    def test_matches_that_are_revised(self):
        made = {
            "slate.mp4": "tpad=start=30:color=red",
            "cut.mp4": "select='not(between(n\\,200\\,204))',setpts=N/25/TB",
            "half.mp4": "framestep=2",
            "double.mp4": "fps=50",
            "boxed.mp4": "scale=120:72,pad=160:96:20:12",
            "lost_tag.mp4": "scale=out_range=pc,setparams=range=unknown",
        }
        self.ffmpeg("long.y4m", *(f"-vf {filters} {GOPS} {name}" for name, filters in made.items()))
        for name in made:
            with self.subTest(name):
                self.assertTrue(self.like_one_session(f"-r master.mp4 -d {name}"))
        self.in_segments("-r master.mp4 -d slate.mp4 --align")

    def test_skips_limits_and_subsampling(self):
        for flags in ["--frame_skip_ref 33 --frame_skip_dist 33", "--frame_cnt 211", "--subsample 7", "--threads 0"]:
            with self.subTest(flags):
                self.in_segments(f"-r master.mp4 -d encode.mp4 {flags}", metrics=SLOW)
        self.in_segments("-r master.mp4 -d encode.mp4", metrics="-n --feature motion=motion_five_frame_window=true")
        self.in_segments("-r long.y4m -d long.y4m", "--sessions 64", metrics="-n --feature psnr")

    def test_ends_and_damage(self):
        self.ffmpeg("long.y4m", f"-frames 170 {GOPS} short.mp4", "-frames 170 short.y4m")
        for arguments in ["-d short.mp4", "-d short.mp4 --shortest", "-d short.mp4 --as_is", "-d short.mp4 --frame_skip_dist 400"]:
            self.like_one_session(f"-r master.mp4 {arguments}")
        self.like_one_session("-r short.mp4 -d encode.mp4")
        self.like_one_session("-r long.y4m -d short.y4m")
        sound = (self.folder / "encode.mp4").read_bytes()
        (self.folder / "hole.mp4").write_bytes(sound[: len(sound) // 2] + bytes(300) + sound[len(sound) // 2 + 300 :])
        self.assertEqual(self.like_one_session("-r master.mp4 -d hole.mp4"), [])
        self.refused("-r master.mp4 -d hole.mp4 --sessions 3", "[damaged_frame]")

    def test_a_ladder_of_other_rates_depths_and_lengths(self):
        made = {"low.mp4": "-s 80x48", "slow.mp4": "-vf framestep=2", "deep.mp4": "-pix_fmt yuv420p10le", "brief.mp4": "-frames 130"}
        self.ffmpeg("long.y4m", *(f"{options} {GOPS} {name}" for name, options in made.items()))
        for sessions in [1, 3]:
            run = self.vmaf(f"-r master.mp4 -d encode.mp4 {' '.join(made)} --shortest --sessions {sessions} -o {{name}}.{sessions}")
            self.assertEqual(run.status, 0, run.said)
        for name in ["encode.mp4", *made]:
            one, three = ((self.folder / name).with_suffix(suffix).read_text() for suffix in [".1", ".3"])
            self.assertEqual(three, one, name)

    def test_lines_come_in_order(self):
        one, three = (self.command(f"-r master.mp4 -d encode.mp4 {SLOW} --jsonl --sessions {count}") for count in [1, 3])
        self.assertEqual([json.loads(line)["frameNum"] for line in three.log.splitlines()], list(range(PAIRS)))
        self.assertEqual(three.log, one.log)

    def test_the_bitrate_is_that_of_all_frames(self):
        one, three = (self.summary(f"-r master.mp4 -d encode.mp4 --sessions {count}")[0] for count in [1, 3])
        self.assertEqual(three, one)

    def test_chunks_merge(self):
        for number, part in enumerate(["0:130", "130:"]):
            run = self.command(f"-r master.mp4 -d encode.mp4 {SLOW} --sessions 3 --range {part} --chunk {number}.chunk")
            self.assertEqual(run.status, 0, run.said)
        merged = self.command("merge 0.chunk 1.chunk --csv --precision max -o -")
        self.assertEqual(merged.log, self.vmaf("-r master.mp4 -d encode.mp4", SLOW).log)

    def test_what_rules_sessions_out_is_named(self):
        self.score("-r master.mp4 -d - --sessions 2", "comes through a pipe [one_session]", stdin="long.y4m")
        self.score("-r master.mp4 -d encode.mp4 --sessions 2 --allow_decode_errors", "[one_session]")
        for count in [0, 65]:
            self.refused(f"-r master.mp4 -d encode.mp4 --sessions {count}", "give 1 to 64")


if __name__ == "__main__":
    unittest.main()
