"""Frames that are converted on a Vulkan device, and segments that two of them share."""

import os
import re
import subprocess
import unittest
from unittest import mock

from long_videos import LongVideoTest
from videos import H264, LOSSLESS

PSNR = "-n --feature psnr"
LUMA = "-n --feature psnr=enable_chroma=false"


def count_devices():
    listed = subprocess.run([os.environ["VMAF"], "--list-devices"], capture_output=True, text=True, check=True).stdout
    return len(re.findall(r"^vulkan \d+: ", listed, re.MULTILINE))


class Devices(LongVideoTest):
    def setUp(self):
        if count_devices() == 0 and "vulkan" not in os.environ.get("LOCKSTEP_REQUIRE_DEVICES", ""):
            self.skipTest("there is no Vulkan device")

    def test_conversions_equal_those_on_the_host(self):
        made = {
            "small.mp4": f"-s 80x48 {H264}",
            "odd.y4m": "-s 79x47",
            "deep.mkv": f"-s 120x72 -pix_fmt yuv444p10le {LOSSLESS}",
            "full.mp4": f"-vf scale=out_range=pc -pix_fmt yuvj420p {H264}",
            "bars.mp4": f"-vf scale=120:72,pad=120:90:0:8,setsar=1 {H264}",
            "grey.mkv": f"-vf extractplanes=y,scale=80:48 -color_range tv {LOSSLESS}",
        }
        self.ffmpeg("ref.y4m", *(f"{options} {name}" for name, options in made.items()))
        for name in made:
            for metrics in [PSNR, LUMA]:
                with self.subTest(f"{name} {metrics}"):
                    arguments = f"-r ref.y4m -d {name} --frame_cnt 12 --hwdec off"
                    expected = self.vmaf(arguments, metrics)
                    self.assertEqual(expected.status, 0, expected.said)
                    self.assertEqual(self.vmaf(f"{arguments} --backend vulkan", metrics), expected)

    def test_one_device_opened_twice(self):
        self.in_segments("-r master.mp4 -d encode.mp4 --hwdec off", "--backend vulkan --device 0,0")

    def test_two_drivers(self):
        drivers = os.environ.get("LOCKSTEP_TWO_VULKAN_DRIVERS")
        if not drivers:
            self.skipTest("LOCKSTEP_TWO_VULKAN_DRIVERS names no drivers")
        # The second driver needs newer system libraries than those that the decoding module loads.
        self.ffmpeg("encode.mp4", "encode.y4m")
        with mock.patch.dict(os.environ, VK_ICD_FILENAMES=drivers):
            self.assertEqual(count_devices(), 2)
            for devices in ["all", "1,0"]:
                self.assertEqual(len(self.in_segments("-r long.y4m -d encode.y4m", f"--backend vulkan --device {devices}")), 2)

    def test_a_list_names_devices_that_there_are(self):
        self.refused("-r ref.mp4 -d dis.mp4 --backend vulkan --device 0,99", "99")
        for wrong in ["0,", "0;1", "every"]:
            self.refused(f"-r ref.mp4 -d dis.mp4 --backend vulkan --device {wrong}", "--device")


if __name__ == "__main__":
    unittest.main()
