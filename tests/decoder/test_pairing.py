"""Which frames are compared with which."""

import unittest

from videos import FRAMES, H264, LOSSLESS, VideoTest


class Containers(VideoTest):
    def test_remuxes_meet_their_own_frames(self) -> None:
        copies = ["copy.mkv", "copy.ts", "copy.flv", "copy.avi", "copy.h264"]
        # The clock of the last one passes 2^33 in mid-clip.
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


class Times(VideoTest):
    def test_variable_rate(self) -> None:
        self.ffmpeg("ref.y4m", f"-vf select='not(between(n\\,8\\,12)+eq(n\\,30))' {H264} vfr.mp4")
        self.ffmpeg("vfr.mp4", "-c copy vfr.mkv")
        self.identical("-r vfr.mp4 -d vfr.mkv", FRAMES - 6)

    def test_a_retimed_copy_goes_by_order(self) -> None:
        self.ffmpeg("-r 25 -i ref.y4m", f"{LOSSLESS} pal.mkv")
        self.identical("-r ref.y4m -d pal.mkv", FRAMES, "paired by order, as a retimed copy")
        self.identical("-r ref.y4m -d pal.mkv --pair order", FRAMES)
        self.refused("-r ref.y4m -d pal.mkv --strict", "retimed copy [--strict]")
        self.refused("-r ref.y4m -d -", "frame 12 is at", "cannot seek", "--pair order", stdin="pal.mkv")

    def test_other_rates_go_by_time(self) -> None:
        self.ffmpeg(
            "ref.y4m",
            f"-vf select='not(mod(n\\,2))' {LOSSLESS} half.mkv",
            f"-vf fps=48000/1001 {LOSSLESS} held.mkv",
            f"-vf fps=30:round=near {LOSSLESS} thirty.mkv",
            f"-vf select='not(eq(n\\,17))' {LOSSLESS} gap.mkv",
        )
        self.identical("-r ref.y4m -d half.mkv", 20, "20 frames of the reference skipped, 0 repeated")
        self.identical("-r ref.y4m -d held.mkv", 80, "0 frames of the reference skipped, 40 repeated")
        self.identical("-r ref.y4m -d thirty.mkv", 50, "10 repeated")
        self.identical("-r ref.y4m -d gap.mkv", 39, "1 frame of the reference skipped")

    def test_the_fps_filter_keeps_later_frames_than_their_times_say(self) -> None:
        self.ffmpeg("-r 60 -i ref.y4m", "sixty.y4m")
        for rate, frames in [("24", 16), ("20", 13), ("15", 10), ("30:round=down", 20)]:
            with self.subTest(rate):
                self.ffmpeg("sixty.y4m", f"-vf fps={rate} {LOSSLESS} lower.mkv")
                self.score("-r sixty.y4m -d lower.mkv", "paired by time", "as after FFmpeg's fps filter. --align")
                self.identical("-r sixty.y4m -d lower.mkv --align", frames, "paired by time")

    def test_in_a_gap_the_closer_neighbour_wins(self) -> None:
        self.ffmpeg("ref.y4m", f"-vf fps=48000/1001,trim=start_frame=1 {LOSSLESS} early.mkv")
        self.identical("-r ref.y4m -d early.mkv", 79, "39 repeated")

    def test_other_rate_and_duration_is_an_error(self) -> None:
        self.ffmpeg("ref.y4m", f"-vf select='not(mod(n\\,2))' -frames 10 {LOSSLESS} part.mkv")
        self.refused("-r ref.y4m -d part.mkv", "frame 1 is at 0.042 s", "(40 and 10)", "--pair time")
        self.refused("-r ref.y4m -d part.mkv --pair time", "lengths differ")
        self.identical("-r ref.y4m -d part.mkv --pair time --shortest", 10, "paired by time", "ended before")

    def test_lengths_must_agree(self) -> None:
        self.ffmpeg("ref.y4m", f"-frames 30 {LOSSLESS} short.mkv")
        self.refused("-r ref.mp4 -d short.mkv", '"short.mkv" has 30 frames and "ref.mp4" has 40', "--shortest")
        self.identical("-r ref.y4m -d short.mkv --shortest", 30, "the first 30 pairs")
        self.identical("-r short.mkv -d ref.y4m --frame_cnt 20", 20)


class Alignment(VideoTest):
    RETIME = "setpts=N"

    def test_a_frame_dropped_in_mid_clip(self) -> None:
        drop = f"-vf select='not(eq(n\\,17))',{self.RETIME}"
        self.ffmpeg("ref.y4m", f"{drop} {H264} drop.mp4", f"{drop} drop.y4m")
        self.refused("-r ref.y4m -d drop.mp4", 'from frame 17 on, "drop.mp4" is 1 frame ahead', "lengths differ")
        self.score("-r ref.y4m -d drop.y4m", "--frame_skip_ref 1", "ended before")
        self.same("-r ref.y4m -d drop.mp4 --align", "-r drop.y4m -d drop.mp4", 'at frame 17, 1 frame of "ref.y4m"')

    def test_extra_frames_at_the_start(self) -> None:
        self.ffmpeg("ref.y4m", f"-vf tpad=start=2,trim=end_frame={FRAMES} {LOSSLESS} late.mkv")
        self.score("-r ref.y4m -d late.mkv", "--frame_skip_dist 2")
        self.identical("-r ref.y4m -d late.mkv --frame_skip_dist 2 --shortest", FRAMES - 2, "ended before")
        self.identical("-r ref.y4m -d late.mkv --align", FRAMES - 2, '2 frames of "late.mkv"', "ended before")

    def test_still_scenes_and_fades_raise_nothing(self) -> None:
        still = f"trim=end_frame=1,loop={FRAMES - 1}:1,{self.RETIME}"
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


if __name__ == "__main__":
    unittest.main()
