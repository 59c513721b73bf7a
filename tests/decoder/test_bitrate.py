"""The bitrate is that of the frames that were scored, however far the decoder has read."""

import json
import unittest

from videos import FRAMES, H264, VideoTest

FRAME_RATE = 24000 / 1001


class Bitrate(VideoTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.ffmpeg("ref.y4m", f"{H264} -g 12 -bf 3 gops.mp4", "-frames 20 short.y4m")
        cls.ffmpeg("gops.mp4", "-c copy -f framecrc packets.txt")
        rows = [line.split(",") for line in (cls.folder / "packets.txt").read_text().splitlines() if not line.startswith("#")]
        cls.sizes = [size for _, size in sorted((int(row[2]), int(row[4])) for row in rows)]

    def assert_bitrate(self, rendition, first, end):
        self.assertAlmostEqual(rendition["bitrate"], 8 * sum(self.sizes[first:end]) / (end - first) * FRAME_RATE, places=3)

    def test_parts_of_a_video(self):
        parts = {
            "-r ref.y4m": (0, FRAMES),
            "-r ref.y4m --frame_cnt 10": (0, 10),
            "-r ref.y4m --frame_skip_ref 5 --frame_skip_dist 5 --frame_cnt 6": (5, 11),
            "-r ref.y4m --frame_skip_ref 30 --frame_skip_dist 30": (30, FRAMES),
            "-r short.y4m --shortest": (0, 20),
        }
        for arguments, (first, end) in parts.items():
            with self.subTest(arguments):
                self.assert_bitrate(self.summary(f"{arguments} -d gops.mp4")[0], first, end)

    def test_an_unreadable_segment_after_the_part_is_no_error(self):
        self.ffmpeg("ref.y4m", f"{H264} -g 10 -bf 0 -hls_time 0.4 -hls_list_size 0 list.m3u8")
        self.write("list2.ts", "no video")
        self.assertEqual(self.summary("-r ref.y4m -d list.m3u8 --frame_cnt 8 --threads 1")[0]["frames"], 8)

    def test_merged_chunks(self):
        for number, part in enumerate(["0:7", "7:8", "8:29", "29:"]):
            run = self.command(f"-r ref.y4m -d gops.mp4 -n --feature psnr --range {part} --chunk {number}.chunk")
            self.assertEqual(run.status, 0, run.said)
        merged = self.command("merge 0.chunk 1.chunk 2.chunk 3.chunk --summary -")
        self.assert_bitrate(json.loads(merged.log)["renditions"][0], 0, FRAMES)


if __name__ == "__main__":
    unittest.main()
