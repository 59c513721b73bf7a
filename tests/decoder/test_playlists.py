"""HLS and DASH: what they may name, their variants, and their missing or damaged segments."""

import json
import os
import re
import shutil
import unittest

from videos import FRAMES, H264, VideoTest

ONE_SEGMENT = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.6,\n{}\n#EXT-X-ENDLIST\n"
ONE_FILE = '<MPD type="static"><Period><AdaptationSet mimeType="video/mp4"><Representation id="v"><BaseURL>{}</BaseURL></Representation></AdaptationSet></Period></MPD>'


def master(*variants):
    return "#EXTM3U\n" + "".join(f"#EXT-X-STREAM-INF:{attributes}\n{uri}\n" for attributes, uri in variants)


class PlaylistTest(VideoTest):
    """Each playlist has whole.mp4 in four segments of 10 frames."""

    KINDS = (
        ("ts.m3u8", "-hls_time 0.4 -hls_list_size 0", "ts{}.ts", 0),
        ("mp4.m3u8", "-hls_time 0.4 -hls_list_size 0 -hls_segment_type fmp4", "mp4{}.m4s", 0),
        ("listed.mpd", "-seg_duration 0.4 -media_seg_name listed$Number$.m4s", "listed{}.m4s", 1),
        ("counted.mpd", "-seg_duration 0.4 -use_timeline 0 -media_seg_name counted$Number$.m4s", "counted{}.m4s", 1),
    )

    def setUp(self):
        self.ffmpeg("-r 25 -i ref.y4m", f"{H264} -g 10 -sc_threshold 0 whole.mp4")
        self.ffmpeg("whole.mp4", *(f"-c copy {options} {name}" for name, options, _, _ in self.KINDS))


class Sound(PlaylistTest):
    def test_every_way_to_name_segments_gives_all_frames(self):
        others = {
            "ranges.m3u8": "-hls_time 0.4 -hls_list_size 0 -hls_flags single_file",
            "ranges_mp4.m3u8": "-hls_time 0.4 -hls_list_size 0 -hls_flags single_file -hls_segment_type fmp4",
            "timed.mpd": "-seg_duration 0.4 -media_seg_name t$RepresentationID$-$Time$.m4s",
            "list.mpd": "-seg_duration 0.4 -use_template 0",
            "single.mpd": "-seg_duration 0.4 -single_file 1",
        }
        self.ffmpeg("whole.mp4", *(f"-c copy {options} {name}" for name, options in others.items()))
        self.write("base.mpd", ONE_FILE.format("whole.mp4"))
        self.write("file.m3u8", ONE_SEGMENT.format("whole.mp4"))
        for name in [*(kind[0] for kind in self.KINDS), *others, "base.mpd", "file.m3u8"]:
            with self.subTest(name):
                self.identical(f"-r whole.mp4 -d {name}", FRAMES)
                self.identical(f"-r {name} -d whole.mp4 --frame_skip_ref 33 --frame_skip_dist 33", FRAMES - 33)

    def test_as_editors_and_other_packagers_write_them(self):
        clean = (self.folder / "ts.m3u8").read_text()
        (self.folder / "sub").mkdir(exist_ok=True)
        for name in ["a b.ts", "sub/c.ts"]:
            shutil.copy(self.folder / "ts1.ts", self.folder / name)
        for text in [
            "\ufeff" + clean.replace("\n", " \r\n\r\n"),
            clean.rstrip().replace("#EXTINF", "# a remark\n#EXTINF"),
            clean.replace("ts1.ts", "a%20b.ts?token=1"),
            clean.replace("ts1.ts", "sub\\c.ts"),
            clean.replace("ts1.ts", str(self.folder / "a b.ts")),
        ]:
            with self.subTest(text):
                self.write("saved.M3U8", text)
                self.identical("-r whole.mp4 -d saved.M3U8", FRAMES)

    def test_parts_that_were_encoded_apart(self):
        for extension in ["ts", "mp4"]:
            self.ffmpeg(
                "-r 25 -i ref.y4m",
                f"-frames 15 {H264} one.{extension}",
                f"-vf trim=start_frame=15,setpts=PTS-STARTPTS {H264} -profile:v baseline two.{extension}",
            )
            self.ffmpeg(f"-i one.{extension} -i two.{extension} -filter_complex concat", "joined.y4m")
            self.write("parts.m3u8", ONE_SEGMENT.format(f"one.{extension}\n#EXT-X-DISCONTINUITY\n#EXTINF:1,\ntwo.{extension}"))
            self.identical("-r joined.y4m -d parts.m3u8", FRAMES)

    def test_segments_may_count_their_packets_anew(self):
        self.ffmpeg("whole.mp4", "-c copy -f segment -segment_time 0.4 -segment_list anew.m3u8 anew%d.ts")
        self.identical("-r whole.mp4 -d anew.m3u8", FRAMES)

    def test_a_range_may_end_at_the_size_of_its_file(self):
        size = (self.folder / "whole.mp4").stat().st_size
        self.write("over.m3u8", ONE_SEGMENT.format(f"#EXT-X-BYTERANGE:{size + 1}@0\nwhole.mp4"))
        self.identical("-r whole.mp4 -d over.m3u8", FRAMES)
        self.write("over.m3u8", ONE_SEGMENT.format(f"#EXT-X-BYTERANGE:{size + 2}@0\nwhole.mp4"))
        self.refused("-r whole.mp4 -d over.m3u8", "[bad_segment]")

    def test_segments_may_start_with_padding(self):
        first = self.folder / "ts0.ts"
        first.write_bytes(b"\x47\x1f\xff\x10".ljust(188, b"\xff") + first.read_bytes())
        self.identical("-r whole.mp4 -d ts.m3u8", FRAMES)

    def test_long_gops_make_fewer_segments_than_a_template_counts(self):
        self.ffmpeg("whole.mp4", "-c copy -seg_duration 0.2 -use_timeline 0 -media_seg_name long$Number$.m4s long.mpd")
        self.assertFalse((self.folder / "long5.m4s").exists())
        self.identical("-r whole.mp4 -d long.mpd", FRAMES)
        self.identical("-r whole.mp4 -d long.mpd --frame_skip_ref 33 --frame_skip_dist 33", FRAMES - 33)
        (self.folder / "long4.m4s").unlink()
        self.refused("-r whole.mp4 -d long.mpd --shortest", '"long4.m4s" is missing')

    def test_periods_may_be_windows_on_one_file(self):
        period = re.search("<Period>.*</Period>", ONE_FILE.format("whole.mp4"))[0]
        later = period.replace("</BaseURL>", '</BaseURL><SegmentBase timescale="25" presentationTimeOffset="20"/>')
        self.write("windows.mpd", f"<MPD>{period}{later}</MPD>")
        self.identical("-r windows.mpd -d whole.mp4", FRAMES)
        self.write("repeat.mpd", f"<MPD>{period}{period}</MPD>")
        self.identical("-r repeat.mpd -d repeat.mpd", 2 * FRAMES)


class Damaged(PlaylistTest):
    def test_a_bad_segment_is_named(self):
        harms = {
            "missing": None,
            "empty": lambda sound: b"",
            "cut": lambda sound: sound[:-50],
            "cut at a packet": lambda sound: sound[:-376],
            "an error page": lambda sound: b"<html>Not found</html>",
            "zeros": lambda sound: bytes(len(sound)),
            "a hole": lambda sound: sound[:2000] + bytes(300) + sound[2300:],
        }
        for name, _, pattern, first in self.KINDS:
            for number in [0, 2]:
                path = self.folder / pattern.format(first + number)
                sound = path.read_bytes()
                for harm, change in harms.items():
                    with self.subTest(f"{name} {number} {harm}"):
                        path.write_bytes(change(sound)) if change else path.unlink()
                        self.refused(f"-r whole.mp4 -d {name} --shortest", f'"{path.name}"')
                path.write_bytes(sound)

    def test_a_loss_that_looks_like_a_counter_that_starts_anew(self):
        for name in ["ts3.ts", "ts2.ts"]:
            data = bytearray((self.folder / name).read_bytes())
            counters = [at + 3 for at in range(0, len(data), 188) if (data[at + 1] & 0x1F, data[at + 2]) == (1, 0)]
            if data[counters[0]] & 0x0F != 0:  # Otherwise the counter has wrapped to 0 by itself.
                break
        for number, at in enumerate(counters):
            data[at] = data[at] & 0xF0 | number % 16
        (self.folder / name).write_bytes(data)
        self.refused("-r whole.mp4 -d ts.m3u8", f'"{name}"', "[damaged_frame]")

    def test_a_missing_segment_may_be_allowed(self):
        (self.folder / "listed4.m4s").unlink()
        self.identical("-r whole.mp4 -d listed.mpd --allow_decode_errors --shortest", 30, "[segment_left_out]", "[frames_missing]")

    def test_live_and_encrypted_ones_are_refused(self):
        for name, *_ in self.KINDS:
            clean = (self.folder / name).read_text()
            self.write(name, clean.replace("#EXT-X-ENDLIST", "").replace('type="static"', 'type="dynamic"'))
            self.refused(f"-r whole.mp4 -d {name}", "[live_playlist]")
            key = '#EXT-X-KEY:METHOD=AES-128,URI="key"\n#EXTINF'
            self.write(name, clean.replace("#EXTINF", key).replace("<SegmentTemplate", "<ContentProtection/><SegmentTemplate"))
            self.refused(f"-r whole.mp4 -d {name}", "[encrypted_playlist]")

    def test_endless_ones_are_refused(self):
        self.write("listed.mpd", (self.folder / "listed.mpd").read_text().replace('r="3"', 'r="2000000000"'))
        self.refused("-r whole.mp4 -d listed.mpd", "[playlist_too_large]")

    def test_no_output_replaces_a_segment(self):
        sound = (self.folder / "init.mp4").read_bytes()
        for flag in ["--summary", "--html", "--jsonl"]:
            self.refused(f"-r whole.mp4 -d mp4.m3u8 {flag} init.mp4", "[would_overwrite]")
        self.assertEqual((self.folder / "init.mp4").read_bytes(), sound)


class Reach(PlaylistTest):
    def test_only_files_in_its_folder(self):
        (self.folder / "up/inner").mkdir(parents=True)
        (self.folder / "up/link.mp4").symlink_to("../whole.mp4")
        (self.folder / "up/out").symlink_to("..")
        (self.folder / "up2").mkdir()
        shutil.copy(self.folder / "whole.mp4", self.folder / "up2/copy.mp4")
        names = ["../whole.mp4", "inner/../../whole.mp4", "%2e%2e/whole.mp4", "link.mp4", "out/whole.mp4", "../up2/copy.mp4"]
        for name in [*names, self.folder / "whole.mp4"]:
            for playlist, text in [("up/p.m3u8", ONE_SEGMENT), ("up/p.mpd", ONE_FILE)]:
                with self.subTest(f"{playlist} {name}"):
                    self.write(playlist, text.format(name))
                    self.refused(f"-r whole.mp4 -d {playlist}", "--playlist_root", "[outside_playlist_folder]")
                    self.identical(f"-r whole.mp4 -d {playlist} --playlist_root .", FRAMES)
        self.write("up/p.m3u8", master(("BANDWIDTH=1", "../ts.m3u8")))
        self.refused("-r up/p.m3u8 -d whole.mp4", "[outside_playlist_folder]")

    def test_urls_are_named_as_such(self):
        shares = ["//videos.invalid/a.mp4", r"\\videos.invalid\a.mp4", "%5C%5Cvideos.invalid/a.mp4"]
        for url in ["https://videos.invalid/a.mp4", f"file://{self.folder}/whole.mp4", *shares]:
            for playlist, text in [("p.m3u8", ONE_SEGMENT), ("p.mpd", ONE_FILE)]:
                self.write(playlist, text.format(url))
                self.refused(f"-r whole.mp4 -d {playlist}", "[url]")
        self.refused("-r whole.mp4 -d https://videos.invalid/a.m3u8", "[url]")

    def test_no_other_file_may_name_files(self):
        lists = {
            "list.mkv": "ffconcat version 1.0\nfile whole.mp4\n",
            "list.txt": "ffconcat version 1.0\nfile whole.mp4\n",
            "hls.ts": (self.folder / "ts.m3u8").read_text(),
            "dash.mp4": (self.folder / "listed.mpd").read_text(),
        }
        for name, text in lists.items():
            with self.subTest(name):
                self.write(name, text)
                self.write("outer.m3u8", ONE_SEGMENT.format(name))
                for video in [name, "outer.m3u8"]:
                    self.refused(f"-r whole.mp4 -d {video}", "[names_other_files]")
        self.refused("-r whole.mp4 -d -", "[names_other_files]", stdin="ts.m3u8")

    def test_a_mov_may_not_refer_to_another_file(self):
        self.ffmpeg("whole.mp4", "-c copy own.mov")
        path = os.fsencode(self.folder / "own.mov")
        record = bytes(150) + b"\0\2" + len(path).to_bytes(2, "big") + path + bytes(len(path) % 2) + b"\xff\xff\0\0"
        alias = (len(record) + 12).to_bytes(4, "big") + b"alis" + bytes(4) + record
        movie = bytearray((self.folder / "own.mov").read_bytes())
        at = movie.rindex(b"dref") + 12
        for box in [b"dref", b"dinf", b"minf", b"mdia", b"trak", b"moov"]:
            size = movie.rindex(box, 0, at) - 4
            movie[size : size + 4] = (int.from_bytes(movie[size : size + 4], "big") + len(alias) - 12).to_bytes(4, "big")
        movie[at : at + 12] = alias
        (self.folder / "refers.mov").write_bytes(movie)
        self.refused("-r whole.mp4 -d refers.mov", "[names_other_files]")

    def test_nesting_and_loops(self):
        self.write("a.m3u8", master(("BANDWIDTH=1", "b.m3u8")))
        for inner in [master(("BANDWIDTH=1", "a.m3u8")), master(("BANDWIDTH=1", "ts.m3u8")), ONE_SEGMENT.format("b.m3u8")]:
            self.write("b.m3u8", inner)
            self.refused("-r whole.mp4 -d a.m3u8", "[nested_playlist]")


class Masters(PlaylistTest):
    def setUp(self):
        super().setUp()
        for folder, size in [("low", "80x48"), ("high", "160x96")]:
            (self.folder / folder).mkdir(exist_ok=True)
            self.ffmpeg("whole.mp4", f"-s {size} {H264} -g 10 -hls_list_size 0 {folder}/index.m3u8")
        low = ('CODECS="avc1.64000a,mp4a.40.2",RESOLUTION=80x48,BANDWIDTH=900', "low/index.m3u8")
        sound = ('BANDWIDTH=64,CODECS="mp4a.40.2"', "sound/index.m3u8")
        self.write("all.m3u8", master(low, sound, ("BANDWIDTH=500,RESOLUTION=160x96", "high/index.m3u8"), low))

    def test_it_is_a_ladder_of_its_videos(self):
        self.score("-r whole.mp4 -d all.m3u8 -o {name}.csv", "[ladder_of_variants]", "[scaled]")
        for name in ["low", "high"]:
            self.assertEqual((self.folder / f"{name}_index.csv").read_text(), self.vmaf(f"-r whole.mp4 -d {name}/index.m3u8").log)

    def test_a_gate_holds_for_every_variant(self):
        gate = "-r high/index.m3u8 -d all.m3u8 -o {name}.csv --fail_below psnr_y:59"
        self.assertEqual(self.vmaf(gate).status, 3)
        self.assertEqual(self.vmaf(gate + " --stream_dist 1").status, 0)
        self.refused(gate + " --stream_dist 2", "[no_such_stream]")

    def test_as_the_reference_it_is_its_best_video(self):
        self.identical("-r all.m3u8 -d high/index.m3u8", FRAMES, "[variant_chosen]")

    def test_a_variant_may_reach_its_masters_folder(self):
        self.write("lists/up.m3u8", ONE_SEGMENT.format("../whole.mp4"))
        self.write("two.m3u8", master(("BANDWIDTH=1", "low/index.m3u8"), ("BANDWIDTH=2", "lists/up.m3u8")))
        self.identical("-r two.m3u8 -d whole.mp4", FRAMES, "[variant_chosen]")

    def test_a_sound_track_without_codecs_is_no_video(self):
        track = '#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="g",URI="sound.m3u8"\n'
        self.write("opus.m3u8", master(("BANDWIDTH=9", "sound.m3u8"), ("BANDWIDTH=1", "ts.m3u8")) + track)
        self.identical("-r whole.mp4 -d opus.m3u8", FRAMES)

    def test_periods_that_number_their_videos_differently(self):
        self.ffmpeg("whole.mp4", f"{H264} -crf 40 poor.mp4")
        video = '<Representation id="{}" mimeType="video/mp4"><BaseURL>{}.mp4</BaseURL></Representation>'
        period = f"<Period><AdaptationSet>{video}{video}</AdaptationSet></Period>"
        self.write("two.mpd", f"<MPD>{period.format(1, 'poor', 2, 'whole')}{period.format(0, 'poor', 1, 'whole')}</MPD>")
        self.ffmpeg("-stream_loop 1 -i poor.mp4", "twice.y4m")
        self.identical("-r twice.y4m -d two.mpd#1", 2 * FRAMES)

    def test_an_mpd_with_sound(self):
        sources = "-i whole.mp4 -f lavfi -i sine=d=1.7"
        self.ffmpeg(sources, f"-map 1 -map 0 -map 0 {H264} -g 10 -s:v:0 80x48 -seg_duration 0.4 -use_timeline 0 show.mpd")
        self.vmaf("-r whole.mp4 -d show.mpd -o {name}.csv --summary summary.json")
        renditions = json.loads((self.folder / "summary.json").read_text())["renditions"]
        self.assertEqual([(each["name"], each["width"], each["frames"]) for each in renditions], [("show_1", 80, FRAMES), ("show_2", 160, FRAMES)])
        self.identical(f"-r show.mpd -d {renditions[1]['path']}", FRAMES, "[variant_chosen]")


if __name__ == "__main__":
    unittest.main()
