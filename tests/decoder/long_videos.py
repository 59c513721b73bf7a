"""Videos that are long enough to be cut into segments."""

import os
import re

from videos import H264, VideoTest

PAIRS = 300
GOPS = f"{H264} -g 20 -sc_threshold 0"


class LongVideoTest(VideoTest):
    """Adds long.y4m, and its encodes master.mp4 and encode.mp4."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        source = f"-f lavfi -i testsrc2=160x96:r=25,scroll=h=0.013,trim=end_frame={PAIRS}"
        cls.ffmpeg(source, "long.y4m", f"{GOPS} -crf 10 master.mp4", f"{GOPS} encode.mp4")

    def command(self, line, stdin=None):
        # FFmpeg is not instrumented, so TSan takes what a seek frees of its frame threads' memory for a race.
        one_thread = "thread" in os.environ["SANITIZE"] and not line.startswith("merge")
        return super().command(f"{line} --threads 1" if one_thread else line, stdin)

    def like_one_session(self, arguments, sessions="--sessions 3", **options):
        """Asserts the status, log and messages of a single session. Returns how many frames each session scored."""
        expected = self.vmaf(f"{arguments} --sessions 1", **options)
        run = self.vmaf(f"{arguments} {sessions} --explain", **options)
        messages = [line for line in run.said.splitlines() if not re.match(r"session \d+ scored |\w+: (cpu|vulkan) ", line)]
        self.assertEqual((run.status, messages), (expected.status, expected.said.splitlines()))
        self.assertEqual(run.log, expected.log)
        return [int(frames) for frames in re.findall(r"^session \d+ scored (\d+) frames", run.said, re.MULTILINE)]

    def in_segments(self, arguments, sessions="--sessions 3", **options):
        """Also asserts that the run succeeds and is shared. The first session starts alone, and may finish alone."""
        for _ in range(20):
            shares = self.like_one_session(arguments, sessions, **options)
            self.assertTrue(shares, "the run has failed, or had no sessions")
            if sum(frames > 0 for frames in shares) > 1:
                return shares
        return self.fail(f"one session has scored all frames: {shares}")
