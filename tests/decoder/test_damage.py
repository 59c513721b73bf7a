"""Files that are cut, damaged or no video at all."""

import json
import subprocess
import unittest

from videos import FRAMES, H264, HEVC, LOSSLESS, VideoTest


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

    def test_concealed_frames_score_alike_in_every_run(self) -> None:
        self.ffmpeg("ref.y4m", f"{H264} -crf 10 -g 1 keys.mp4")
        self.spoil("keys.mp4", "bad-keys.mp4")
        arguments = "-r keys.mp4 -d bad-keys.mp4 --allow_decode_errors"
        expected = self.vmaf(f"{arguments} --threads 0")
        self.assertLess(min(expected.column("psnr_y")), 60)
        for _ in range(20):
            self.assertEqual(self.vmaf(f"{arguments} --threads 8"), expected)

    def test_cut_files_are_errors_even_with_shortest(self) -> None:
        self.ffmpeg("ref.mp4", "-c copy -movflags faststart fast.mp4", "-c copy whole.mkv", "-c copy whole.flv")
        for name in ["fast.mp4", "whole.mkv", "whole.flv"]:
            with self.subTest(name):
                self.cut(name, f"cut-{name}")
                self.refused(f"-r ref.mp4 -d cut-{name} --shortest", f'"cut-{name}", frame ', "cut short")
                self.identical(f"-r ref.mp4 -d cut-{name} --frame_cnt 5", 5)
        self.cut("ref.mp4", "headless.mp4")
        self.refused("-r ref.mp4 -d headless.mp4", "[header_cut_short]")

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
        self.refused("-r ref.mp4 -d dis.mp4 --hwdec on", "needs a GPU with the cuda or the vulkan back end")
        self.score("-r ref.mp4 -d dis.mp4 --hwdec off")

    def packets(self, name):
        """Returns the position and size of each video packet."""
        probe = ["ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "packet=pos,size", "-of", "json", name]
        listed = json.loads(subprocess.check_output(probe, cwd=self.folder))["packets"]
        return [(int(packet["pos"]), int(packet["size"])) for packet in listed]

    def overwrite(self, name, result, at, data):
        sound = (self.folder / name).read_bytes()
        (self.folder / result).write_bytes(sound[:at] + data + sound[at + len(data) :])

    def test_a_hole_of_zeros_in_any_picture(self):
        self.ffmpeg("ref.y4m", f"{H264} -crf 10 avc.mp4", f"{HEVC} hevc.mp4", f"{HEVC} hevc.mkv", f"{HEVC} bare.hevc")
        for name in ["avc.mp4", "hevc.mp4", "hevc.mkv", "bare.hevc"]:
            packets = self.packets(name)
            for number in [1, 2, 17, FRAMES - 1]:
                place, size = packets[number]
                with self.subTest(f"{name} {number}"):
                    self.overwrite(name, f"hole-{name}", place + size // 2, bytes(4) + b"\xee")
                    self.refused(f"-r {name} -d hole-{name}", "[damaged_frame]")
        place, size = self.packets("hevc.mp4")[30]
        self.overwrite("hevc.mp4", "end.mp4", place + size - 2, bytes(2))
        self.refused("-r hevc.mp4 -d end.mp4", "[damaged_frame]")

    def test_slices_that_a_phone_has_padded_are_sound(self):
        self.ffmpeg("ref.y4m", f"{H264} -bf 0 -movflags frag_every_frame+empty_moov+default_base_moof plain.mp4")
        padded, rest = b"", (self.folder / "plain.mp4").read_bytes()
        while rest and rest[4:8] != b"mfra":
            size = int.from_bytes(rest[:4], "big")
            box, rest = rest[:size], rest[size:]
            if box[4:8] == b"moof":  # Its one sample, and the last NAL unit of that, grow by five zeros.
                size = int.from_bytes(rest[:4], "big")
                sample, rest = rest[8:size], rest[size:]
                last = 0
                while (end := last + 4 + int.from_bytes(sample[last : last + 4], "big")) < len(sample):
                    last = end
                longer = sample[:last] + (len(sample) - last + 1).to_bytes(4, "big") + sample[last + 4 :] + bytes(5)
                at = box.index(len(sample).to_bytes(4, "big"), box.index(b"tfhd") + 12)
                box = box[:at] + len(longer).to_bytes(4, "big") + box[at + 4 :] + (size + 5).to_bytes(4, "big") + b"mdat" + longer
            padded += box
        (self.folder / "padded.mp4").write_bytes(padded)
        self.identical("-r plain.mp4 -d padded.mp4", FRAMES)

    def test_malformed_user_data_is_no_damage(self):
        self.ffmpeg("ref.y4m", f"{HEVC} plain.hevc")
        sound = (self.folder / "plain.hevc").read_bytes()
        at = sound.index(b"\0\0\1", self.packets("plain.hevc")[9][0])
        for message in [b"\5\x08a camera", b"\5\x40too short", b"\4\1x"]:
            with self.subTest(message):
                (self.folder / "odd.hevc").write_bytes(sound[:at] + b"\0\0\1\x4e\1" + message + b"\x80" + sound[at:])
                self.identical("-r plain.hevc -d odd.hevc", FRAMES)

    def test_a_first_key_frame_that_is_lost_is_damage(self):
        self.ffmpeg("ref.y4m", f"{H264} -g 10 -sc_threshold 0 keyed.ts")
        self.overwrite("keyed.ts", "keyless.ts", self.packets("keyed.ts")[0][0] + 2 * 188, bytes(5 * 188))
        self.refused("-r keyed.ts -d keyless.ts --shortest", "keyless.ts", "damaged or cut short")

    def test_a_transport_stream_that_has_lost_bytes(self):
        self.ffmpeg("ref.y4m", f"{HEVC} whole.ts", f"{HEVC} whole.m2ts")
        for name, stride in [("whole.ts", 188), ("whole.m2ts", 192)]:
            self.identical(f"-r {name} -d {name}", FRAMES)
            sound = (self.folder / name).read_bytes()
            starts = [place for place, _ in self.packets(name)]
            losses = [(starts[n] + stride, stride) for n in (0, 9, 25)] + [(starts[12], 3 * stride), (starts[30] + 50, 7)]
            for at, count in [*losses, (starts[-1] + 100, len(sound))]:
                with self.subTest(f"{name} {at}"):
                    (self.folder / f"lossy-{name}").write_bytes(sound[:at] + sound[at + count :])
                    self.refused(f"-r {name} -d lossy-{name} --shortest", f"lossy-{name}", "damaged or cut short")
                    self.refused(f"-r {name} -d - --shortest --pair order", "damaged or cut short", stdin=f"lossy-{name}")

    def test_damage_in_a_skipped_frame_counts_until_the_next_key_frame(self):
        self.ffmpeg("ref.y4m", f"{H264} -crf 10 -bf 0 -g 20 -sc_threshold 0 two.mp4")
        place, size = self.packets("two.mp4")[3]
        self.overwrite("two.mp4", "early.mp4", place + size // 2, bytes(8))
        self.refused("-r two.mp4 -d early.mp4 --frame_skip_ref 9 --frame_skip_dist 9", "[damaged_frame]")
        self.identical("-r two.mp4 -d early.mp4 --frame_skip_ref 20 --frame_skip_dist 20", FRAMES - 20)

    def test_a_header_that_is_cut_short(self):
        self.ffmpeg("ref.mp4", "-c copy -movflags faststart front.mp4", "-c copy front.mkv")
        for name, length in [("front.mp4", 40), ("front.mp4", 300), ("front.mkv", 100), ("front.mkv", 320), ("ref.y4m", 6)]:
            with self.subTest(f"{name} {length}"):
                (self.folder / f"stub-{name}").write_bytes((self.folder / name).read_bytes()[:length])
                self.refused(f"-r ref.mp4 -d stub-{name}", f"stub-{name}", "[header_cut_short]")

    def test_a_codec_without_a_decoder(self):
        self.ffmpeg("ref.y4m", "-c:v mpeg4 -vtag DIVX known.avi")
        (self.folder / "odd.avi").write_bytes((self.folder / "known.avi").read_bytes().replace(b"DIVX", b"Q9Z7"))
        self.refused("-r ref.mp4 -d odd.avi", "Q9Z7", "[no_decoder]")

    def test_a_count_excuses_no_short_file(self):
        self.ffmpeg("ref.mp4", f"-frames 12 {LOSSLESS} twelve.mkv")
        self.refused("-r ref.mp4 -d twelve.mkv --frame_cnt 13", "lacks 28 frames", "[too_many_frames_missing]")
        self.identical("-r ref.mp4 -d twelve.mkv --frame_cnt 12", 12)


if __name__ == "__main__":
    unittest.main()
