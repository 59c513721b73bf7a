"""Ranges and matrices that the pictures show, with and against their tags."""

import unittest

from videos import H264, LOSSLESS, VideoTest

TO_FULL = "scale=flags=bicubic:in_range=tv:out_range=pc"
TO_BT709 = "scale=flags=bicubic:in_color_matrix=bt601:out_color_matrix=bt709"


class Colours(VideoTest):
    def test_range_tags_are_followed_between_y4m_files(self):
        self.ffmpeg("dis.mp4", f"-vf {TO_FULL} -color_range pc full.y4m")
        self.ffmpeg("full.y4m", "-vf scale=flags=bicubic:in_range=pc:out_range=tv -color_range tv -pix_fmt yuv420p back.y4m")
        self.same("-r ref.y4m -d full.y4m", "-r ref.y4m -d back.y4m", "from full to limited range")

    def test_the_pictures_decide_where_a_range_tag_is_absent(self):
        self.ffmpeg("dis.mp4", *(f"-vf {TO_FULL},setparams=range={tag} {LOSSLESS} {tag}.mkv" for tag in ["pc", "tv", "unknown"]))
        right = "-r ref.y4m -d pc.mkv"
        self.same("-r ref.y4m -d unknown.mkv", right, "[range_inferred]", "[range_converted]")
        self.assertEqual(self.vmaf("-r ref.y4m -d -", stdin="unknown.mkv").log, self.vmaf(right).log)
        self.assertEqual([each["code"] for each in self.summary("-r ref.y4m -d unknown.mkv")[0]["findings"]], ["range_inferred"])
        self.refused("-r ref.y4m -d tv.mkv", "--color_range_dist full", "[range_contradicted]")
        self.same("-r ref.y4m -d tv.mkv --color_range_dist full", right, "[range_converted]")
        self.score("-r ref.y4m -d tv.mkv --as_is")

    def test_a_black_chunk_takes_its_colours_from_another(self):
        self.ffmpeg("ref.y4m", "-vf tpad=stop=20 fades.y4m", f"-vf tpad=stop=20,{TO_FULL},setparams=range=unknown {LOSSLESS} full.mkv")
        run = "-r fades.y4m -d full.mkv -n --feature psnr"
        self.command(f"{run} --range :45 --chunk first")
        self.command(f"{run} --range 45: --chunk second")
        self.assertIn("--match_from first", self.command("merge first second").said)
        self.command(f"{run} --range 45: --chunk second --match_from first")
        self.assertEqual(self.command("merge first second --csv -o -").log, self.command(f"{run} --csv -o -").log)

    def test_a_note_of_a_conversion_goes_with_it(self):
        self.ffmpeg("ref.y4m", f"-vf {TO_FULL},setparams=range=unknown {LOSSLESS} bare.mkv", f"-vf {TO_FULL},setparams=range=pc {H264} pc.mp4")
        self.assertEqual([each["code"] for each in self.summary("-r bare.mkv -d pc.mp4")[0]["diagnostics"]], ["range_inferred"])

    def test_the_pictures_decide_where_a_matrix_tag_is_absent(self):
        self.ffmpeg("ref.y4m", f"-vf setparams=colorspace=smpte170m {LOSSLESS} sd.mkv")
        self.ffmpeg("dis.mp4", *(f"-vf {TO_BT709},setparams=colorspace={tag} {LOSSLESS} {tag}.mkv" for tag in ["bt709", "smpte170m", "unknown"]))
        right = "-r sd.mkv -d bt709.mkv"
        self.same("-r sd.mkv -d unknown.mkv", right, "[matrix_inferred]", "[matrix_converted]")
        self.refused("-r sd.mkv -d smpte170m.mkv", "--color_matrix_dist bt709", "[matrix_contradicted]")
        self.same("-r sd.mkv -d smpte170m.mkv --color_matrix_dist bt709", right, "[matrix_converted]")

    def test_other_changes_are_distortions(self):
        for change in ["eq=contrast=1.16", "eq=brightness=0.05", "eq=gamma=1.2", "hue=s=1.2", "hue=h=12"]:
            with self.subTest(change):
                self.ffmpeg("ref.y4m", f"-vf {change} {H264} graded.mp4")
                self.same("-r ref.y4m -d graded.mp4", "-r ref.y4m -d graded.mp4 --as_is")

    def test_lost_colour_is_named_although_only_luma_is_scored(self):
        self.ffmpeg("ref.y4m", "-vf hue=s=0 grey.y4m", f"-vf hue=s=0,scale=80:48 {H264} grey.mp4")
        for name in ["grey.y4m", "grey.mp4"]:
            self.assertIn("[colour_lost]", self.vmaf(f"-r ref.y4m -d {name}", "-m version=vmaf_estimate").said)

    def test_an_rgb_reference_is_converted_once_for_a_ladder(self):
        self.ffmpeg("ref.y4m", "-pix_fmt bgr0 -c:v ffv1 rgb.mkv", f"-vf setparams=colorspace=smpte170m {LOSSLESS} sd.mkv",
                    f"-vf {TO_BT709},setparams=colorspace=bt709 {LOSSLESS} hd.mkv")
        sd, hd = self.summary("-r rgb.mkv -d sd.mkv -d hd.mkv")
        self.assertEqual(sd["scores"]["integer_motion2"], hd["scores"]["integer_motion2"])
        self.assertIn('"hd.mkv" is converted from the matrix bt709 to smpte170m', hd["conversions"])


if __name__ == "__main__":
    unittest.main()
