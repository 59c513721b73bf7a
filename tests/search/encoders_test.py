"""What reaches each encoder."""

import json
import subprocess
import unittest

from searching import X264, EncodingTest

TAGS = ["pix_fmt", "color_range", "color_space", "color_primaries", "color_transfer"]


class Encoders(EncodingTest):
    def tags_of(self, name):
        words = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", self.folder / name]
        (stream,) = json.loads(subprocess.check_output(words))["streams"]
        return [stream.get(tag) for tag in TAGS]

    def test_the_setting_of_each_software_encoder_acts(self):
        encoders = {
            "libx265": "--encoder_args '-preset ultrafast'",
            "libsvtav1": "--encoder_args '-preset 12'",
            "libaom-av1": "--encoder_args '-cpu-used 8 -usage realtime'",
            "librav1e": "--encoder_args '-speed 10'",
            "libvpx-vp9": "--encoder_args '-cpu-used 5'",
            "libvpx": "",
            "mpeg4": "--quality_flag q:v --quality_range 2:31",
        }
        for encoder, flags in encoders.items():
            with self.subTest(encoder):
                found = self.answer(f"search -r source.y4m --target psnr_y:38 --encoder {encoder} {flags}")["search"]
                self.assertAlmostEqual(found["scores"]["psnr_y"], 39, delta=1)

    def test_hardware_encoders_get_their_own_flags(self):
        encoders = {
            "hevc_nvenc": "-c:v hevc_nvenc -rc vbr -b:v 0 -cq 28",
            "h264_qsv": "-c:v h264_qsv -global_quality:v 28",
            "h264_amf": "-c:v h264_amf -rc cqp -qp_i 28 -qp_p 28 -qp_b 28",
            "hevc_vaapi": "-init_hw_device vaapi -i source.y4m -map 0:v:0 -vf format=nv12,hwupload -c:v hevc_vaapi -rc_mode CQP -qp 28",
        }
        for encoder, words in encoders.items():
            stand_in = self.write_ffmpeg(f'[ "$1" = -encoders ] && exec echo " V....D {encoder} x"; echo "no device" >&2; exit 1')
            said = self.said(f"search -r source.y4m --target psnr_y:38 --encoder {encoder} {stand_in}", 255)
            self.assertIn(words, said)
            self.assertIn("no device [encoder_failed]", said)

    def test_depth_and_tags_reach_the_encode_and_the_samples(self):
        hdr = "format=yuv420p10le,setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084"
        cases = [
            (f"-vf {hdr} -c:v ffv1", "libx265", "", ["yuv420p10le", "tv", "bt2020nc", "bt2020", "smpte2084"]),
            ("-pix_fmt yuvj420p -c:v mjpeg -q:v 2", "libsvtav1", "", ["yuv420p", "pc", "bt470bg", None, None]),
            ("-pix_fmt bgr0 -c:v ffv1", "libx264", "", ["yuv420p", "tv", "bt709", None, None]),
            ("-c:v ffv1", "libx264", "--color_matrix_ref bt709 --color_range_ref full", ["yuvj420p", "pc", "bt709", None, None]),
        ]
        stand_in = self.write_ffmpeg('case "$*" in *pipe:0*) for last; do :; done; ffmpeg "$@" && cp "$last" $$ && exec mv $$ sample.mkv;; esac')
        for number, (making, encoder, flags, tags) in enumerate(cases):
            with self.subTest(making):
                self.ffmpeg(f"-f lavfi -i testsrc2=96x64:r=25:d=8 {making} {number}.mkv")
                search = f"search -r {number}.mkv --encoder {encoder} {flags} {stand_in} --target psnr_y:37 --samples 4"
                found = self.answer(f"{search} --encode encode{number}.mkv")["search"]
                self.assertEqual((self.tags_of(f"encode{number}.mkv"), self.tags_of("sample.mkv")), (tags, tags))
                self.assertAlmostEqual(found["encodes"][0]["scores"]["psnr_y"], 37, delta=1)

    def test_the_command_suits_the_version_of_ffmpeg(self):
        self.ffmpeg("-i source.y4m -vf setparams=color_trc=smpte2084 -c:v ffv1 hdr.mkv")
        for version, flag, drops_metadata in [("58. 76", "-vsync", True), ("59. 27", "-fps_mode", True), ("61.  1", "-fps_mode", False)]:
            stand_in = self.write_ffmpeg(f'echo " V....D libx264 x"; echo "  libavformat    {version}.100" >&2; exec [ "$1" = -encoders ]')
            said = self.said(f"search -r hdr.mkv --target psnr_y:38 --encoder libx264 {stand_in}", 255)
            self.assertIn(f"{flag} vfr", said)
            self.assertEqual("[hdr_metadata_lost]" in said, drops_metadata)

    def test_a_lost_depth_is_named(self):
        self.ffmpeg("-i source.y4m -pix_fmt yuv420p10le -c:v ffv1 deep.mkv")
        self.assertIn("[depth_lost]", self.said("search -r deep.mkv --encoder libvpx --target psnr_y:36", 0))

    def test_raw_video_and_the_users_filters(self):
        self.ffmpeg("-i source.y4m source.yuv")
        plain = self.answer(f"search -r source.y4m {X264} --target psnr_y:30")["search"]
        raw = self.answer(f"search -r source.yuv -w 160 -h 96 -p 420 -b 8 {X264} --target psnr_y:30")["search"]
        self.assertEqual(raw["scores"], plain["scores"])
        smaller = self.answer(f"search -r source.y4m {X264} --encoder_args '-vf scale=120:72' --target psnr_y:26")["search"]
        self.assertEqual({probe["width"] for probe in smaller["probes"]}, {120})


if __name__ == "__main__":
    unittest.main()
