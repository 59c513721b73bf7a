"""The same frames give the same pairs, whatever holds them."""

import unittest

from videos import FRAMES, H264, VideoTest


class Containers(VideoTest):
    def test_remuxes_meet_their_own_frames(self) -> None:
        copies = ["copy.mkv", "copy.ts", "copy.flv", "copy.avi", "copy.h264"]
        # The clock of the last container passes 2^33 in mid-clip.
        self.ffmpeg("dis.mp4", *(f"-c copy {name}" for name in copies), "-c copy -output_ts_offset 95441.5 wrap.ts")
        for name in [*copies, "wrap.ts"]:
            with self.subTest(name):
                self.identical(f"-r dis.mp4 -d {name}", FRAMES)
        self.identical("-r copy.mkv -d dis.mp4 --pair time", FRAMES)

    def test_any_mix_of_kinds_gives_the_scores_of_y4m(self) -> None:
        self.ffmpeg("dis.mp4", "dis.y4m", "-c copy piped.mkv")
        self.ffmpeg("ref.y4m", "ref.yuv")
        clean = self.score("-r ref.y4m -d dis.y4m").log
        self.assertEqual(self.score("-r ref.y4m -d dis.mp4 --threads 0").log, clean)
        self.assertEqual(self.score("-r ref.yuv -d dis.mp4 -w 160 -h 96 -p 420 -b 8").log, clean)
        self.assertEqual(self.score("-r ref.y4m -d -", stdin="piped.mkv").log, clean)
        self.refused("-r ref.mp4 -d dis.mp4 -w 320 -h 96 -p 420 -b 8", "leave these flags out")

    def test_cover_art_and_sound_are_passed_over(self) -> None:
        self.ffmpeg("ref.y4m", "-frames 1 cover.png")
        self.ffmpeg(
            "-i cover.png -f lavfi -i sine=d=2 -i dis.mp4",
            "-map 0 -map 1 -map 2 -c:v copy -disposition:v:0 attached_pic rich.mp4",
            "-map 0 -map 1 -c:v copy -disposition:v:0 attached_pic song.mp4",
        )
        self.identical("-r dis.mp4 -d rich.mp4", FRAMES)
        self.refused("-r dis.mp4 -d song.mp4", '"song.mp4" has no video stream')

    def test_a_path_is_only_a_file_name(self) -> None:
        self.join("concat:a|b %d é.mp4", "dis.mp4")
        self.identical("-r dis.mp4 -d 'concat:a|b %d é.mp4'", FRAMES)

    def test_a_stream_copy_cut_hides_its_lead_in(self) -> None:
        self.ffmpeg("-ss 0.4 -i dis.mp4", "-c copy cut.mp4")
        self.identical("-r dis.mp4 -d cut.mp4 --frame_skip_ref 10", FRAMES - 10)

    def test_seeking_is_exact_in_open_gops(self) -> None:
        gop = "keyint=8:min-keyint=8:scenecut=0:bframes=3:b-adapt=0:open-gop=1"
        self.ffmpeg("ref.y4m", f"{H264} -x264-params {gop} open.mp4", f"-c:v libx265 -x265-params {gop}:log-level=0 hevc.mkv")
        self.ffmpeg("open.mp4", "-c copy open.mkv", "-c copy open.ts", "open.y4m")
        self.ffmpeg("hevc.mkv", "hevc.y4m")
        for name in ["open.mp4", "open.mkv", "open.ts", "hevc.mkv"]:
            for skip in [23, 24]:
                with self.subTest(f"{name} {skip}"):
                    skips = f"--frame_skip_ref {skip} --frame_skip_dist {skip}"
                    self.identical(f"-r {name[:4]}.y4m -d {name} {skips}", FRAMES - skip)
        self.refused("-r open.mp4 -d open.mkv --frame_skip_dist 50", '"open.mkv" has only 40 frames')

    def test_skipping_is_exact_where_times_are_in_the_order_of_storage(self) -> None:
        self.ffmpeg("ref.y4m", f"{H264} -x264-params keyint=10:scenecut=0:bframes=3:b-adapt=0 gops.h264")
        self.ffmpeg("-r 24000/1001 -i gops.h264", "-c copy gops.mp4", "-c copy gops.mxf")
        for name in ["gops.mp4", "gops.mxf"]:
            self.ffmpeg(name, "-vf setpts=N gops.y4m")
            for skip in [21, 22, 24]:
                with self.subTest(f"{name} {skip}"):
                    skips = f"--frame_skip_ref {skip} --frame_skip_dist {skip}"
                    self.identical(f"-r gops.y4m -d {name} {skips} --frame_cnt 5 --pair order", 5)


if __name__ == "__main__":
    unittest.main()
