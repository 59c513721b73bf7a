"""Each conversion gives the scores of the Y4M file that the ffmpeg command makes."""

import math
import unittest

from videos import EXACT, FRAMES, H264, LOSSLESS, VideoTest

LUMA = "-n --feature psnr=enable_chroma=false"


class Sizes(VideoTest):
    def test_scaling(self) -> None:
        self.ffmpeg("ref.y4m", f"-s 80x48 {H264} small.mp4", "-s 79x47 odd.y4m", "-pix_fmt yuv420p10le deep.y4m")
        self.ffmpeg(
            "small.mp4",
            f"-vf scale=160:96:flags={EXACT} up.y4m",
            "-vf scale=160:96:flags=bicubic plain.y4m",
            "-vf scale=160:96:flags=lanczos+accurate_rnd+bitexact lanczos.y4m",
            f"-vf scale=160:96:flags={EXACT} -pix_fmt yuv420p10le up10.y4m",
            f"-vf scale=320:192:flags={EXACT} big.y4m",
        )
        scaled = '"small.mp4" is scaled from 80x48 to'
        self.same("-r ref.y4m -d small.mp4", "-r ref.y4m -d up.y4m", scaled)
        self.same("-r ref.y4m -d small.mp4", "-r ref.y4m -d up.y4m", scaled, metrics=LUMA)
        self.same("-r ref.y4m -d small.mp4 --scaler bicubic", "-r ref.y4m -d plain.y4m", "with bicubic [")
        self.same("-r ref.y4m -d small.mp4 --scaler bicubic", "-r ref.y4m -d plain.y4m", scaled, metrics=LUMA)
        self.same("-r ref.y4m -d small.mp4 --scaler lanczos+bitexact+accurate_rnd", "-r ref.y4m -d lanczos.y4m", scaled)
        self.same("-r deep.y4m -d small.mp4", "-r deep.y4m -d up10.y4m", scaled, "in the same step")
        self.same("-r deep.y4m -d small.mp4", "-r deep.y4m -d up10.y4m", scaled, "in the same step", metrics=LUMA)
        self.ffmpeg("odd.y4m", f"-vf scale=160:96:flags={EXACT} even.y4m")
        self.same("-r ref.y4m -d odd.y4m", "-r ref.y4m -d even.y4m", "from 79x47")
        self.ffmpeg("ref.y4m", f"-vf scale=320:192:flags={EXACT} screen.y4m")
        self.same("-r ref.y4m -d small.mp4 --display 320x192", "-r screen.y4m -d big.y4m", scaled, "from 160x96")
        self.refused("-r small.mp4 -d ref.y4m", "swapped?", "--scaler")
        self.score("-r small.mp4 -d ref.y4m --scaler bicubic", "is scaled")
        self.refused("-r ref.y4m -d small.mp4 --scaler bicubic,hflip", "must be one of")
        self.refused("-r ref.y4m -d small.mp4 --display 1080p", "such as 1920x1080")

    def test_a_new_size_in_mid_stream(self) -> None:
        self.ffmpeg("ref.y4m", f"-frames 20 {H264} first.h264", f"-vf trim=start_frame=20 -s 80x48 {H264} second.h264")
        self.join("both.h264", "first.h264", "second.h264")
        self.ffmpeg("both.h264", f"-vf scale=160:96:flags={EXACT} both.yuv")
        self.same("-r ref.y4m -d both.h264", "-r ref.y4m -d both.yuv -w 160 -h 96 -p 420 -b 8", "at frame 20")
        self.refused("-r both.h264 -d ref.y4m", "changes from 160x96", "at frame 20")
        self.ffmpeg("ref.y4m", f"-vf trim=start_frame=20,crop=96:96 {H264} square.h264")
        self.join("reshaped.h264", "first.h264", "square.h264")
        self.refused("-r ref.y4m -d reshaped.h264", "to 96x96", "at frame 20")

    def test_rotation_flip_and_the_streams_crop(self) -> None:
        turns = {"left": "rotate=90", "right": "rotate=270", "over": "rotate=180", "mirror": "flip=horizontal"}
        tagged = {name: f"h264_metadata=display_orientation=insert:{turn}" for name, turn in turns.items()}
        tagged["cropped"] = "h264_metadata=crop_left=6:crop_top=2"
        self.ffmpeg("dis.mp4", *(f"-c copy -frames 1 -bsf:v {tags} {name}.mkv" for name, tags in tagged.items()))
        for name in turns:
            with self.subTest(name):
                self.ffmpeg(f"{name}.mkv", f"{name}.y4m")
                self.identical(f"-r {name}.y4m -d {name}.mkv", 1, "as its tags say")
        self.ffmpeg("dis.mp4", "-frames 1 -vf crop=154:94:6:2 cropped.y4m", "-vf transpose=cclock upright.y4m")
        self.identical("-r cropped.y4m -d cropped.mkv", 1)

        # The track's matrix is written by hand, since the command's option for it differs between versions.
        def matrix(*values: int) -> bytes:
            return b"".join((value << 16).to_bytes(4, "big", signed=True) for value in values)

        front, unturned, back = (self.folder / "dis.mp4").read_bytes().rpartition(matrix(1, 0, 0, 0, 1))
        self.assertTrue(unturned)
        (self.folder / "phone.mp4").write_bytes(front + matrix(0, -1, 0, 1, 0) + back)
        self.identical("-r upright.y4m -d phone.mp4", FRAMES, "transpose=cclock")


class Samples(VideoTest):
    def test_ten_bits_against_eight(self) -> None:
        self.ffmpeg("ref.y4m", f"-pix_fmt yuv420p10le {H264} ten.mp4", "-pix_fmt yuv420p10le ref10.y4m")
        self.ffmpeg("ten.mp4", "ten.y4m")
        self.same("-r ref.y4m -d ten.mp4", "-r ref10.y4m -d ten.y4m", '"ref.y4m" is converted from 8 to 10 bits')
        self.ffmpeg("dis.mp4", "-pix_fmt yuv420p10le dis10.y4m")
        self.same("-r ten.mp4 -d dis.mp4", "-r ten.y4m -d dis10.y4m", '"dis.mp4" is converted from 8 to 10 bits')

    def test_packed_formats_lose_nothing(self) -> None:
        for planar, stored in [("yuv420p", "nv12"), ("yuv422p", "uyvy422"), ("yuv420p", "yuva420p"), ("yuv420p10le", "yuv420p10be")]:
            with self.subTest(stored):
                self.ffmpeg("ref.y4m", f"-pix_fmt {planar} a.y4m", f"-vf format={planar} -pix_fmt {stored} -c:v rawvideo b.nut")
                self.same("-r a.y4m -d b.nut", "-r a.y4m -d a.y4m")

    def test_chroma_is_converted_up(self) -> None:
        self.ffmpeg("ref.y4m", f"-pix_fmt yuv444p {LOSSLESS} full.mkv", f"-vf extractplanes=y -color_range tv {LOSSLESS} grey.mkv",
                    "-vf lutyuv=y=val:u=128:v=128 neutral.y4m")
        self.ffmpeg("dis.mp4", f"-vf scale=flags={EXACT} -pix_fmt yuv444p dis444.y4m")
        self.same("-r full.mkv -d dis.mp4", "-r full.mkv -d dis444.y4m", '"dis.mp4" is converted from 4:2:0 to 4:4:4')
        self.same("-r dis.mp4 -d full.mkv", "-r dis444.y4m -d full.mkv", '"dis.mp4" is converted from 4:2:0 to 4:4:4')
        self.same("-r dis.mp4 -d grey.mkv", "-r dis.mp4 -d neutral.y4m", "from grey to 4:2:0", "[colour_lost]")

    def test_full_against_limited_range(self) -> None:
        self.ffmpeg("ref.y4m", f"-vf scale=out_range=pc -pix_fmt yuvj420p {H264} pc.mp4")
        self.ffmpeg("pc.mp4", "pc.y4m", f"-vf extractplanes=y -color_range pc {LOSSLESS} grey.mkv")
        self.ffmpeg("dis.mp4", "dis.y4m")
        self.map_levels("pc.y4m", "tv.y4m", "LIMITED", lambda y: 16 + y * 219 / 255, lambda c: 128 + (c - 128) * 224 / 255)
        self.map_levels("dis.y4m", "dispc.y4m", "FULL", lambda y: (y - 16) * 255 / 219, lambda c: 128 + (c - 128) * 255 / 224)
        self.same("-r ref.y4m -d pc.mp4", "-r ref.y4m -d tv.y4m", "from full to limited range")
        self.same("-r ref.y4m -d grey.mkv", "-r ref.y4m -d tv.y4m", "from full to limited", "from grey", "[colour_lost]", metrics=LUMA)
        self.same("-r pc.mp4 -d dis.mp4", "-r pc.mp4 -d dispc.y4m", "from limited to full range")
        self.ffmpeg("pc.mp4", "-vf scale=flags=bicubic:in_range=pc:out_range=tv -pix_fmt yuv420p theirs.y4m")
        self.same("-r ref.y4m -d pc.mp4 --scaler bicubic", "-r ref.y4m -d theirs.y4m", "from full to limited range")

    def map_levels(self, name, result, tag, luma, chroma):
        """Writes the video with each level rounded as ITU-T H.273 has it, which is not quite what FFmpeg does."""
        tables = [bytes(min(max(math.floor(formula(level) + 0.5), 0), 255) for level in range(256)) for formula in (luma, chroma)]
        _, *frames = (self.folder / name).read_bytes().split(b"FRAME\n")
        mapped = [frame[: 160 * 96].translate(tables[0]) + frame[160 * 96 :].translate(tables[1]) for frame in frames]
        (self.folder / result).write_bytes(b"FRAME\n".join([f"YUV4MPEG2 W160 H96 F24000:1001 XCOLORRANGE={tag}\n".encode(), *mapped]))

    def test_a_palette_gets_the_matrix_that_rgb_gets(self):
        self.ffmpeg("ref.y4m", "-pix_fmt rgb24 -c:v png rgb.mkv")
        for pixels, path, codec in ("pal8", "palette.mkv", "png"), ("rgb8", "bytes.nut", "rawvideo"):
            self.ffmpeg("ref.y4m", f"-pix_fmt {pixels} -c:v {codec} {path}")
            self.ffmpeg(path, f"-pix_fmt rgb24 -c:v png {pixels}.mkv")
            notes = [f'{name}" is converted from RGB with the matrix bt709' for name in ("rgb.mkv", path)]
            self.same(f"-r rgb.mkv -d {path}", f"-r rgb.mkv -d {pixels}.mkv", *notes)

    def test_matrices_and_rgb(self) -> None:
        self.ffmpeg(
            "ref.y4m",
            f"-vf scale=flags={EXACT}:in_color_matrix=bt601:out_color_matrix=bt709,setparams=colorspace=bt709 {LOSSLESS} hd.mkv",
            f"-vf setparams=colorspace=smpte170m {LOSSLESS} sd.mkv",
            f"-vf setparams=colorspace=bt470bg {LOSSLESS} pal.mkv",
            "-pix_fmt rgb24 -c:v png rgb.mkv",
        )
        self.ffmpeg("hd.mkv", "hd.y4m", f"-vf scale=flags={EXACT} -pix_fmt yuv444p ref444.y4m")
        self.ffmpeg("sd.mkv", f"-vf scale=flags={EXACT}:in_color_matrix=bt601:out_color_matrix=bt709 as709.y4m")
        self.same("-r hd.mkv -d sd.mkv", "-r hd.y4m -d as709.y4m", "from the matrix smpte170m to bt709")
        self.identical("-r pal.mkv -d sd.mkv", FRAMES)
        self.ffmpeg("rgb.mkv", f"-vf scale=flags={EXACT}:out_color_matrix=bt709:out_range=tv -pix_fmt yuv444p rgb709.y4m")
        self.same("-r rgb.mkv -d hd.mkv", "-r rgb709.y4m -d ref444.y4m", "from RGB with the matrix bt709", "to 4:4:4")
        self.same("-r rgb.mkv -d rgb.mkv", "-r rgb709.y4m -d rgb709.y4m", "from RGB with the matrix bt709")
        self.score("-r ref.y4m -d rgb.mkv", "BT.601 is assumed", "from RGB", "to 4:4:4")

    def test_hdr(self) -> None:
        tags = "-frames 3 -pix_fmt yuv420p10le -vf setparams=color_trc"
        self.ffmpeg("ref.y4m", f"{tags}=smpte2084 {H264} pq.mp4", f"{tags}=arib-std-b67 {H264} hlg.mp4", f"{tags}=bt709 {H264} sdr.mp4")
        model = "-m version=vmaf_estimate"
        self.score("-r pq.mp4 -d pq.mp4", "is PQ video, and the SDR model", metrics=model)
        self.score("-r hlg.mp4 -d hlg.mp4", "is HLG video", metrics=model)
        self.score("-r pq.mp4 -d pq.mp4")
        self.refused("-r pq.mp4 -d sdr.mp4", '"sdr.mp4" is SDR')
        self.refused("-r hlg.mp4 -d pq.mp4", "another kind of HDR")

    def test_interlacing(self) -> None:
        fields = f"-flags +ildct {H264}"
        self.ffmpeg("ref.y4m", f"-vf interlace {fields} i.mp4", "-vf interlace i.y4m", f"-vf interlace,scale=80:48:interl=1 {fields} small.mp4",
                    "-vf framestep=2 half.y4m")
        self.ffmpeg("i.mp4", "-vf bwdif=send_field fields.y4m", "-vf bwdif=send_frame frames.y4m")
        self.score("-r i.y4m -d i.mp4", "whole frames are scored")
        self.refused("-r ref.y4m -d i.mp4", '"i.mp4" is interlaced, and', "--deinterlace")
        self.refused("-r i.y4m -d small.mp4", "scaling would mix its fields")
        self.same("-r ref.y4m -d i.mp4 --deinterlace", "-r ref.y4m -d fields.y4m", "one picture per field")
        self.same("-r half.y4m -d i.mp4 --deinterlace", "-r half.y4m -d frames.y4m", "one picture per frame")
        self.ffmpeg("i.y4m", "-vf bwdif=send_field source.y4m")
        self.same("-r i.y4m -d ref.y4m --deinterlace", "-r source.y4m -d ref.y4m", "one picture per field")

    def test_interlacing_that_only_the_container_states(self) -> None:
        for scan, order in [("tff", "tt"), ("bff", "bb")]:
            with self.subTest(scan):
                self.ffmpeg("ref.y4m", f"-vf interlace={scan} -field_order {order} -c:v utvideo ut.mkv",
                            f"-vf interlace={scan},bwdif=send_field fields.y4m")
                self.refused("-r ref.y4m -d ut.mkv", '"ut.mkv" is interlaced, and', "--deinterlace")
                self.same("-r ref.y4m -d ut.mkv --deinterlace", "-r ref.y4m -d fields.y4m", "one picture per field")


if __name__ == "__main__":
    unittest.main()
