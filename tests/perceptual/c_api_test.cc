// cvvdp through libvmaf's interface, which has no call for a score of the whole clip.
#include "capi/client.h"
#include "support/scoring.h"

namespace lockstep::test {
namespace {

using testing::HasSubstr;

TEST(PerceptualInC, TheClipsScoreIsPooledByNameAndLoggedWithItsDisplay) {
  constexpr unsigned kFrames = 12;
  const OptionMap options{{"display", "standard_fhd"}, {"frame_rate", "30"}, {"peak", "120"}};
  const ContextPointer context = open_context(2);
  ASSERT_EQ(vmaf_use_feature(context.get(), "cvvdp", dictionary_of(options)), 0);
  read_clip(context.get(), kFrames);

  std::vector<Picture> reference;
  std::vector<Picture> distorted;
  for (unsigned frame = 0; frame < kFrames; ++frame) {
    reference.push_back(plain_picture(frame, Role::kReference));
    distorted.push_back(plain_picture(frame, Role::kDistorted));
  }
  double score = 0;
  EXPECT_EQ(
      vmaf_feature_score_pooled(context.get(), "cvvdp_clip", VMAF_POOL_METHOD_MEAN, &score, 0, kFrames - 1),
      0);
  EXPECT_EQ(score, score_pictures("cvvdp", options, reference, distorted).aggregates().at(0).second);
  EXPECT_REFUSED(vmaf_feature_score_pooled(context.get(), "cvvdp_clip", VMAF_POOL_METHOD_MEAN, &score, 0, 5),
                 "the frames 0 to 11");

  const ScratchFolder folder;
  ASSERT_EQ(vmaf_write_output(context.get(), folder.path("log").c_str(), VMAF_OUTPUT_FORMAT_XML), 0);
  EXPECT_THAT(folder.read("log"),
              HasSubstr(R"(<conditions metric="cvvdp" value="standard_fhd, peak=120, 30 fps" />)"));
}

}  // namespace
}  // namespace lockstep::test
