"""Files that are cut, damaged or no video at all."""

import unittest

from videos import FRAMES, H264, VideoTest


class Damage(VideoTest):
    def spoil(self, name: str, result: str) -> None:
        data = bytearray((self.folder / name).read_bytes())
        middle = len(data) // 2
        data[middle : middle + 40] = b"\xaa\x55" * 20
        (self.folder / result).write_bytes(data)

    def cut(self, name: str, result: str) -> None:
        data = (self.folder / name).read_bytes()
        (self.folder / result).write_bytes(data[: len(data) * 2 // 3])

    def test_concealed_frames_are_errors(self) -> None:
        self.ffmpeg("ref.y4m", f"{H264} -crf 10 -g 1 intra.mp4", "-c:v mpeg2video -g 1 -q:v 2 mpeg2.mkv", "-c:v ffv1 -level 3 ffv1.mkv")
        for name in ["intra.mp4", "mpeg2.mkv", "ffv1.mkv"]:
            self.spoil(name, f"bad-{name}")
            for threads in [0, 8]:
                with self.subTest(f"{name} {threads}"):
                    arguments = f"-r {name} -d bad-{name} --threads {threads}"
                    self.refused(arguments, f'"bad-{name}", frame ', "--allow_decode_errors")
        allowed = self.score("-r intra.mp4 -d bad-intra.mp4 --allow_decode_errors", "damaged or cut short")
        (damaged,) = (frame for frame, score in enumerate(allowed.column("psnr_y")) if score < 60)
        self.assertIn(f"frame {damaged}:", allowed.said)
        self.identical("-r intra.mp4 -d bad-intra.mp4 --frame_cnt 8", 8)

    def test_cut_files_are_errors_even_with_shortest(self) -> None:
        self.ffmpeg("ref.mp4", "-c copy -movflags faststart fast.mp4", "-c copy whole.mkv", "-c copy whole.flv")
        for name in ["fast.mp4", "whole.mkv", "whole.flv"]:
            with self.subTest(name):
                self.cut(name, f"cut-{name}")
                self.refused(f"-r ref.mp4 -d cut-{name} --shortest", f'"cut-{name}", frame ', "cut short")
                self.identical(f"-r ref.mp4 -d cut-{name} --frame_cnt 5", 5)
        self.cut("ref.mp4", "headless.mp4")
        self.refused("-r ref.mp4 -d headless.mp4", "moov atom not found")

    def test_a_recording_may_start_between_key_frames(self) -> None:
        self.ffmpeg("ref.y4m", f"{H264} -g 10 -bf 0 -sc_threshold 0 whole.ts")
        self.ffmpeg("whole.ts", "-c copy -copyinkf -bsf:v noise=drop=lt(n\\\\,3) late.ts")
        self.identical("-r whole.ts -d late.ts --frame_skip_ref 10", FRAMES - 10, "7 frames before its first key")

    def test_joined_transport_streams_are_named_as_a_cause(self) -> None:
        self.ffmpeg("ref.y4m", f"-frames 20 {H264} first.ts", f"-vf trim=start_frame=20 {H264} second.ts")
        self.join("joined.ts", "first.ts", "second.ts")
        self.refused("-r ref.y4m -d joined.ts --pair order", "where two files were joined")

    def test_what_is_no_video(self) -> None:
        self.ffmpeg("ref.y4m", "ref.yuv")
        (self.folder / "page.mp4").write_text("<html>Not found</html>")
        for name in ["ref.yuv", "page.mp4"]:
            self.refused(f"-r ref.y4m -d {name}", f'"{name}" is not Y4M', "give -w, -h, -p and -b")

    def test_hardware_decoding_is_never_pretended(self) -> None:
        self.refused("-r ref.mp4 -d dis.mp4 --hwdec on", "needs the cuda back end")
        self.score("-r ref.mp4 -d dis.mp4 --hwdec off")


class Playlists(VideoTest):
    """Each has four segments of 10 frames."""

    KINDS = (
        ("ts.m3u8", "-hls_time 0.4 -hls_list_size 0", "ts{}.ts", 0),
        ("mp4.m3u8", "-hls_time 0.4 -hls_list_size 0 -hls_segment_type fmp4", "mp4{}.m4s", 0),
        ("listed.mpd", "-seg_duration 0.4 -media_seg_name listed$Number$.m4s", "listed{}.m4s", 1),
        ("counted.mpd", "-seg_duration 0.4 -use_timeline 0 -media_seg_name counted$Number$.m4s", "counted{}.m4s", 1),
    )

    def setUp(self) -> None:
        self.ffmpeg("-r 25 -i ref.y4m", f"{H264} -g 10 -sc_threshold 0 whole.mp4")
        for name, options, _, _ in self.KINDS:
            self.ffmpeg("whole.mp4", f"-c copy {options} {name}")

    def test_sound_ones_give_all_frames(self) -> None:
        for name, *_ in self.KINDS:
            with self.subTest(name):
                self.identical(f"-r whole.mp4 -d {name}", FRAMES)

    def test_a_missing_segment_is_an_error(self) -> None:
        for name, _, segment, first in self.KINDS:
            for lost in [2, 0]:
                with self.subTest(f"{name} {lost}"):
                    (self.folder / segment.format(first + lost)).unlink()
                    self.refused(f"-r whole.mp4 -d {name} --shortest", f'"{name}", frame ', "damaged or cut short")
        self.refused("-r whole.mp4 -d listed.mpd", "a segment that the playlist names")

    def test_live_ones_are_refused(self) -> None:
        live = 'type="dynamic" availabilityStartTime="2020-01-01T00:00:00Z"'
        for name, *_ in self.KINDS:
            with self.subTest(name):
                path = self.folder / name
                path.write_text(path.read_text().replace("#EXT-X-ENDLIST", "").replace('type="static"', live))
                self.refused(f"-r whole.mp4 -d {name}", "live or unfinished playlist")


if __name__ == "__main__":
    unittest.main()
