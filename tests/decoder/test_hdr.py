"""Which model HDR video gets. A small model that converts as Netflix's do stands in for them."""

import json
import os
import unittest
from unittest import mock

from videos import LOSSLESS, VideoTest

MODEL = {
    "model_type": "LIBSVMNUSVR",
    "norm_type": "none",
    "feature_names": ["psnr_y"],
    "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:1\n",
}
TARGET = {"bit_depth": 16, "colorspace": {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "ictcp"}}


class Hdr(VideoTest):
    def setUp(self):
        self.enterContext(mock.patch.dict(os.environ, VMAF_MODELS=str(self.folder / "models")))
        self.write("sdr.json", json.dumps({"model_dict": MODEL}))
        self.write("hdr.json", json.dumps({"model_dict": MODEL | {"conversion_target": TARGET}}))
        if "(absent" in self.command("help models").log:
            self.skipTest("this build lacks Netflix's models")

    def pair(self, transfer, rate=24):
        tags = f"-frames 3 -pix_fmt yuv420p10le -color_range tv -color_primaries bt2020 -colorspace bt2020nc -color_trc {transfer}"
        for role, source in [("r", "ref.y4m"), ("d", "dis.mp4")]:
            self.ffmpeg(f"-r {rate} -i {source}", f"{tags} {LOSSLESS} {role}.mkv")
        return "-r r.mkv -d d.mkv"

    def error(self, arguments):
        run = self.vmaf(arguments, metrics="")
        self.assertGreater(run.status, 0, run.said)
        return run.said

    def test_pq_gets_its_model_or_an_error_that_names_it(self):
        for rate, version in [(24, "hdr_vmaf_v1.1.8_3d0h"), (60, "hdr_vmaf_v1.1.8_hfr_3d0h")]:
            pair = self.pair("smpte2084", rate)
            for flags in ["", "-m auto"]:
                self.assertRegex(self.error(f"{pair} {flags}"), rf"{version}\.json.*-m version=vmaf_v0.6.1.*\[hdr_model_missing\]")
            self.write(f"models/{version}.json", (self.folder / "hdr.json").read_text())
            wanted = self.score(f"{pair} -m hdr.json", "[model_converts]", metrics="").log
            for flags in ["", "-m auto"]:
                run = self.score(f"{pair} {flags} --summary s.json", "[model_chosen]", "[model_converts]", metrics="")
                self.assertEqual(run.log, wanted)
                summary = json.loads((self.folder / "s.json").read_text())
                self.assertEqual((summary["models"][0]["source"], summary["renditions"][0]["scored_format"]["depth"]), (version, 16))
            self.assertIn("[would_overwrite]", self.error(f"{pair} --summary models/{version}.json"))
        self.score(f"{pair} -m sdr.json", "[sdr_model_on_hdr]", metrics="")
        self.score(pair)

    def test_hlg_needs_a_model_or_the_colours(self):
        pair = self.pair("arib-std-b67")
        for flags in ["", "-m auto"]:
            self.assertIn("[no_model_for_hlg]", self.error(f"{pair} {flags}"))
        named = self.score(f"{pair} -m vmaf_v0.6.1", "[sdr_model_on_hdr]", metrics="")
        self.assertEqual(self.score(f"{pair} --color_trc_ref bt709 --color_trc_dist bt709", metrics="").log, named.log)

    def test_an_hdr_model_on_sdr_needs_the_colours(self):
        wanted = self.vmaf(f"{self.pair('smpte2084')} -m hdr.json", metrics="").log
        pair = self.pair("bt709")
        self.assertIn("[hdr_model_on_sdr]", self.error(f"{pair} -m hdr.json"))
        corrected = self.score(f"{pair} -m hdr.json --color_trc_ref pq --color_trc_dist pq", "[model_converts]", metrics="")
        self.assertEqual(corrected.log, wanted)

    def test_a_metric_that_needs_the_videos_own_colours_is_not_given_the_models(self):
        self.assertIn("[converted_for_model]", self.error(f"{self.pair('smpte2084')} -m path=hdr.json --feature cvvdp"))


if __name__ == "__main__":
    unittest.main()
