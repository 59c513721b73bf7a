"""Which parts of the pictures are compared. Most encodes are lossless, so a right pair has a PSNR of 60."""

import unittest

from videos import EXACT, FRAMES, H264, LOSSLESS, VideoTest


class Crops(VideoTest):
    def test_bars_padding_and_thin_borders(self):
        for change, note in [
            ("pad=160:128:0:16", "160x96+0+16"),
            ("pad=208:96:24:0", "160x96+24+0"),
            ("pad=192:128:0:0,fillborders=right=32:bottom=32:mode=smear", "160x96+0+0"),
            ("crop=160:90:0:0", "160x90+0+0"),
            ("crop=148:92:10:2", "148x92+10+2"),
            ("crop=160:64,pad=160:96:0:16", "from 160x96 to 160x64+0+16"),
        ]:
            with self.subTest(change):
                self.ffmpeg("ref.y4m", f"-vf {change} {LOSSLESS} changed.mkv")
                run = self.vmaf("-r ref.y4m -d changed.mkv --strict")
                self.assertIn(note, run.said)
                self.assertEqual(run.column("psnr_y"), [60] * FRAMES)

    def test_bars_with_scaling_and_a_slate(self):
        self.ffmpeg("ref.y4m", "-vf crop=160:64,pad=160:96:0:16 bars.y4m", "-vf crop=160:64 film.y4m",
                    f"-vf crop=160:64,scale=120:48,tpad=start=50:color=red {H264} small.mp4",
                    f"-vf scale=120:72,pad=160:96:20:12 {H264} boxed.mp4")
        self.ffmpeg("small.mp4", f"-vf trim=start_frame=50,scale=160:64:flags={EXACT} up.y4m")
        self.same("-r bars.y4m -d small.mp4", "-r film.y4m -d up.y4m", "160x64+0+16", "[scaled]", "50 frames")

        # The sizes are equal here, so only the pairs as they are scored can raise the doubt.
        self.ffmpeg("boxed.mp4", f"-vf crop=120:72,scale=160:96:flags={EXACT} unboxed.y4m", "boxed.y4m")
        self.same("-r ref.y4m -d boxed.mp4", "-r ref.y4m -d unboxed.y4m", "120x72+20+12", "[scaled]")
        self.assertEqual(self.vmaf("-r ref.y4m -d -", stdin="boxed.y4m").log, self.vmaf("-r ref.y4m -d unboxed.y4m").log)

    def test_a_black_start_settles_nothing(self):
        self.ffmpeg("ref.y4m", "-vf tpad=start=60 late.y4m", "-vf tpad=start=60,crop=154:92:2:2 cropped.y4m")
        self.assertEqual(self.score("-r late.y4m -d -", "154x92+2+2", stdin="cropped.y4m").column("psnr_y"), [60] * (60 + FRAMES))

    def test_scaling_is_not_taken_for_a_crop(self):
        for change in ["scale=152:92", "scale=120:96", "scale=80:80,setsar=1"]:
            with self.subTest(change):
                self.ffmpeg("ref.y4m", f"-vf {change} {H264} scaled.mp4")
                self.score("-r ref.y4m -d scaled.mp4", "[scaled]")
                self.score("-r ref.y4m -d scaled.mp4 --crop", "[scaled]")

    def test_losing_more_than_bars_must_be_asked_for(self):
        self.ffmpeg("ref.y4m", f"-vf crop=100:96:20:0 {LOSSLESS} cut.mkv", f"-vf crop=100:60:44:30 {LOSSLESS} window.mkv")
        self.refused("-r ref.y4m -d cut.mkv", "--crop_ref 100x96+20+0")
        for flags in ["--crop", "--crop_offset 20", "--crop_ref 100x96+20+0", "--crop_ref 100:96:20:0"]:
            self.identical(f"-r ref.y4m -d cut.mkv {flags}", FRAMES, "100x96+20+0")
        self.identical("-r ref.y4m -d window.mkv --crop", FRAMES, "100x60+44+30")
        self.refused("-r ref.y4m -d cut.mkv --crop_offset 62", "from 0 to 60")
        self.refused("-r ref.y4m -d cut.mkv --crop_ref 100x96", "such as 1920x800+0+140")
        self.score("-r ref.y4m -d cut.mkv --as_is", "[scaled]")

    def test_shapes_that_nothing_fits(self):
        self.ffmpeg("ref.y4m", f"-vf crop=60:40:10:50,scale=120:96,setsar=1 {H264} zoom.mp4")
        self.refused("-r ref.y4m -d zoom.mp4", "--crop_ref WxH+X+Y", "[shapes_differ]")

    def test_a_turned_picture_is_refused_with_its_cure(self):
        for change, cure in [("hflip", "hflip"), ("hflip,vflip", "hflip,vflip"), ("transpose=clock", "transpose=cclock")]:
            with self.subTest(change):
                self.ffmpeg("ref.y4m", f"-vf {change} {H264} turned.mp4")
                self.refused("-r ref.y4m -d turned.mp4", f"-vf {cure}, or", "[turned]")

    def test_a_displaced_picture_is_scored_and_named(self):
        self.ffmpeg("ref.y4m", f"-vf crop=160:94:0:0,pad=160:96:0:2,fillborders=top=2:mode=smear {LOSSLESS} lower.mkv")
        self.same("-r ref.y4m -d lower.mkv", "-r ref.y4m -d lower.mkv --as_is", "0 to the right and 2 down")
        self.identical("-r ref.y4m -d lower.mkv --crop_ref 160x94+0+0 --crop_dist 160x94+0+2", FRAMES, "+0+0", "+0+2")

    def test_a_displaced_picture_is_not_stretched_over_its_black_edge(self):
        self.ffmpeg("ref.y4m", f"-vf crop=160:92:0:0,pad=160:96:0:4 {LOSSLESS} lower.mkv")
        self.same("-r ref.y4m -d lower.mkv", "-r ref.y4m -d lower.mkv --as_is")


class Fields(VideoTest):
    def test_a_lost_tag_is_told_from_deinterlacing(self):
        self.ffmpeg("ref.y4m", "-vf interlace=lowpass=0 woven.y4m")
        self.ffmpeg("woven.y4m", f"-vf setfield=prog {LOSSLESS} untagged.mkv", f"-vf bwdif=send_frame {H264} smooth.mp4")
        self.identical("-r woven.y4m -d untagged.mkv", FRAMES // 2, "[interlacing_tags_differ]")
        self.refused("-r woven.y4m -d smooth.mp4", "--deinterlace")

    def test_telecine_is_named_and_undone(self):
        self.ffmpeg("ref.y4m", "-vf telecine,setfield=tff tagged.y4m", f"-vf telecine,setfield=prog {LOSSLESS} plain.mkv")
        for name in ["tagged.y4m", "plain.mkv"]:
            with self.subTest(name):
                self.refused(f"-r {name} -d ref.y4m", "hard telecine", "--deinterlace")
                self.identical(f"-r {name} -d ref.y4m --deinterlace", FRAMES, "[telecine_undone]")
                skips = "--frame_skip_ref 22 --frame_skip_dist 22"
                self.identical(f"-r {name} -d ref.y4m --deinterlace {skips}", FRAMES - 22, "[telecine_undone]")
        timed = "-d ref.y4m --deinterlace --frame_skip_ref 0.66s --frame_skip_dist 0.66s"
        self.assertEqual(self.score(f"-r - {timed}", "[telecine_undone]", stdin="tagged.y4m").column("psnr_y"), [60] * (FRAMES - 16))


if __name__ == "__main__":
    unittest.main()
