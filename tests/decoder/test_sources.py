"""Which pictures a path stands for: streams, images, raw video beside others, seeking and film grain."""

import os
import subprocess
import unittest

from videos import FRAMES, H264, HEVC, LOSSLESS, VideoTest

RAW = "-w 160 -h 96 -p 420 -b 8"


class Sources(VideoTest):
    def test_of_several_streams_the_one_that_ffmpeg_takes(self):
        self.ffmpeg("ref.mp4", f"-s 80x48 {H264} small.mp4")
        for name, dispositions in [("plain.mkv", "0 0"), ("marked.mkv", "default 0"), ("plain.ts", "0 0")]:
            with self.subTest(name):
                first, second = dispositions.split()
                self.ffmpeg("-i small.mp4 -i ref.mp4", f"-map 0 -map 1 -c copy -disposition:0 {first} -disposition:1 {second} {name}")
                self.ffmpeg(name, "chosen.y4m")
                self.identical(f"-r chosen.y4m -d {name}", FRAMES, "[stream_chosen]")
                self.identical(f"-r small.mp4 -d {name} --stream_dist 0", FRAMES)
                self.identical(f"-r {name} -d ref.mp4 --stream_ref 1", FRAMES)
                self.refused(f"-r {name} -d ref.mp4 --stream_ref 2", "[no_such_stream]")

    def test_image_sequences(self):
        for pattern, first in [("a%03d.png", 0), ("b_%d.tiff", 86400), ("c%02d.jpg", 95)]:
            with self.subTest(pattern):
                self.ffmpeg("ref.y4m", f"-frames 12 -start_number {first} {pattern}")
                self.ffmpeg(f"-start_number {first} -i {pattern}", "-c copy images.mov")
                self.assertEqual(self.vmaf(f"-r images.mov -d {pattern}").column("psnr_y"), [60.0] * 12)
                (self.folder / (pattern % (first + 7))).unlink()
                self.refused(f"-r images.mov -d {pattern} --shortest", pattern % (first + 7), "[gap_in_sequence]")
        self.refused("-r ref.y4m -d none%04d.png", "[no_images]")

    def test_a_pattern_must_have_the_images_padding(self):
        for written, given in [("d%03d.png", "d%d.png"), ("e%d.png", "e%03d.png")]:
            self.ffmpeg("ref.y4m", f"-frames 6 -start_number 97 {written}")
            self.refused(f"-r {given} -d {given}", written % 99, "[other_padding]")

    def test_y4m_has_one_stream(self):
        self.identical("-r ref.y4m -d ref.y4m --stream_dist 0", FRAMES)
        self.refused("-r ref.y4m -d ref.y4m --stream_dist 1", "[no_such_stream]")

    def test_colour_flags_that_change_nothing_are_accepted(self):
        self.ffmpeg("ref.mp4", "-c copy -bsf:v h264_metadata=matrix_coefficients=1 tagged.mp4")
        self.identical("-r tagged.mp4 -d ref.mp4 --color_matrix_ref bt709 --color_matrix_dist bt709", FRAMES)
        self.identical("-r tagged.mp4 -d ref.mp4 --color_primaries_dist bt2020", FRAMES)

    def test_a_file_whose_name_is_a_pattern_is_itself(self):
        self.ffmpeg("ref.y4m", "-frames 3 -pix_fmt gray p%d.png")
        (self.folder / "p%d.png").write_bytes((self.folder / "p2.png").read_bytes())
        self.identical("-r p2.png -d p%d.png", 1)

    def test_grey_images_have_full_range(self):
        names = ["g.tiff", "g.pgm", "g.sgi", "g.pam"]
        self.ffmpeg("ref.y4m", *(f"-frames 1 -pix_fmt gray {name}" for name in ["g.png", *names]))
        for name in names:
            self.identical(f"-r g.png -d {name}", 1)

    def test_raw_flags_are_only_for_the_raw_input(self):
        outputs = {"a.ts": H264, "a.m2ts": H264, "a.mxf": "-c:v mpeg2video", "a.h264": H264, "a.hevc": HEVC, "a.mpg": "", "a.nut": LOSSLESS}
        self.ffmpeg("ref.y4m", *(f"{options} {name}" for name, options in outputs.items()))
        for name in outputs:
            with self.subTest(name):
                self.ffmpeg(name, "decoded.yuv")
                self.join("nameless", name)
                for video in [name, "nameless"]:
                    self.identical(f"-r decoded.yuv -d {video} {RAW}", FRAMES)
                self.assertEqual(self.score(f"-r decoded.yuv -d - {RAW}", stdin=name).column("psnr_y"), [60.0] * FRAMES)

    def test_raw_video_that_starts_like_a_stream_stays_raw(self):
        for start, level in [(b"\0\0\0\1", b"\x10"), (b"", b"\x47")]:
            (self.folder / "flat").write_bytes(start.ljust(160 * 96 * 3, level))
            self.identical(f"-r flat -d flat {RAW}", 2)

    def test_wrong_raw_flags_in_a_pipe(self):
        self.ffmpeg("ref.y4m", "ref.yuv")
        for flags in ["-w 96 -h 160 -p 420 -b 8", "-w 320 -h 192 -p 420 -b 8", "-w 160 -h 96 -p 444 -b 8"]:
            self.refused(f"-r ref.y4m -d - {flags}", RAW, "[raw_flags_contradicted]", stdin="ref.yuv")

    def test_a_descriptor_that_is_closed_is_not_the_other_video(self):
        for words, code in [("-r ref.y4m -d - <&-", "closed_standard_input"), ("-r ref.y4m -d /dev/fd/3", "system_error")]:
            line = ["bash", "-c", f'"$VMAF" -n --feature psnr {words}']
            run = subprocess.run(line, cwd=self.folder, capture_output=True, text=True, check=False)
            self.assertIn(f"[{code}]", run.stderr)

    def test_skipping_gives_the_frames_of_a_whole_decode(self):
        encodes = {
            "refresh.mp4": f"{H264} -x264-params keyint=12:scenecut=0:intra-refresh=1",
            "refresh.ts": f"{H264} -x264-params keyint=12:scenecut=0:intra-refresh=1",
            "open.mkv": f"{H264} -x264-params keyint=12:scenecut=0:open-gop=1",
            "refresh.mkv": f"{HEVC}:keyint=12:intra-refresh=1",
            "open.mp4": f"{HEVC}:keyint=12:scenecut=0",
        }
        for name, options in encodes.items():
            self.ffmpeg("ref.y4m", f"{options} {name}")
            self.ffmpeg(name, "whole.y4m")
            for skip in [24, 25, 29, 37]:
                with self.subTest(f"{name} {skip}"):
                    self.identical(f"-r whole.y4m -d {name} --frame_skip_ref {skip} --frame_skip_dist {skip}", FRAMES - skip)

    def test_film_grain(self):
        encoders = subprocess.check_output([os.environ["FFMPEG"], "-v", "error", "-encoders"])
        if b"libaom-av1" not in encoders:
            self.skipTest("this ffmpeg has no libaom")
        av1 = "-frames 6 -c:v libaom-av1 -cpu-used 8"
        self.ffmpeg("ref.y4m", f"{av1} -aom-params film-grain-test=1 grainy.mkv", f"{av1} smooth.mkv")
        self.ffmpeg("grainy.mkv", "with.y4m", "-c copy grainy.ivf")
        self.ffmpeg("-export_side_data film_grain -i grainy.mkv", "without.y4m")
        self.assertLess(max(self.vmaf("-r with.y4m -d without.y4m").column("psnr_y")), 60)
        for name in ["grainy.mkv", "grainy.ivf"]:
            self.identical(f"-r with.y4m -d {name}", 6, "[film_grain]")
            self.identical(f"-r without.y4m -d {name} --no_film_grain", 6, "[film_grain_left_out]")
        self.identical("-r smooth.mkv -d smooth.mkv", 6)


if __name__ == "__main__":
    unittest.main()
