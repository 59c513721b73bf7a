#include "backends/cuda/cuda_requirements.h"

#include <gmock/gmock.h>

namespace lockstep::cuda {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Optional;

constexpr BuiltCode kPackage{12090, "75,80,86,89,90,100,120", "75"};

std::optional<std::string> unmet(const BuiltCode& code, int capability, int driver) {
  return unmet_requirement(code, "the GPU", capability, driver);
}

TEST(CudaRequirements, APackageRunsFromTuringOnWithDriver535) {
  for (const int capability : {75, 80, 86, 87, 89, 90, 100, 103, 120, 121})
    EXPECT_EQ(unmet(kPackage, capability, 12020), std::nullopt) << capability;
}

TEST(CudaRequirements, NoDriverAndNoBuildHelpsAnOlderGpu) {
  const std::string expected = "the GPU has compute capability 6.1, and the CUDA kernels need 7.5 or later";
  EXPECT_EQ(unmet(kPackage, 61, 11040), expected);
  EXPECT_EQ(unmet({12090, "61", "61"}, 61, 13000), expected);
}

TEST(CudaRequirements, MachineCodeNeedsADriverOfTheToolkitsMajorVersion) {
  EXPECT_THAT(unmet(kPackage, 86, 11040), Optional(AllOf(HasSubstr("driver 525"), HasSubstr("CUDA 11.4"))));
  EXPECT_THAT(unmet({13010, "80", ""}, 86, 12090), Optional(HasSubstr("driver 580 or later (CUDA 13.0)")));
  EXPECT_EQ(unmet({13010, "80", ""}, 86, 13000), std::nullopt);
}

TEST(CudaRequirements, PtxNeedsADriverAsNewAsTheToolkit) {
  constexpr BuiltCode kSource{12090, "80,90", "75"};
  for (const int capability : {75, 120}) {
    EXPECT_THAT(unmet(kSource, capability, 12080),
                Optional(AllOf(HasSubstr("driver 575"), HasSubstr("PTX"))));
    EXPECT_EQ(unmet(kSource, capability, 12090), std::nullopt);
  }
  EXPECT_THAT(unmet({14020, "", "75"}, 90, 14000), Optional(HasSubstr("a driver for CUDA 14.2 or later")));
}

TEST(CudaRequirements, ABuildWithoutCodeForTheGpuNamesTheSetting) {
  EXPECT_THAT(unmet({13000, "86", ""}, 80, 13000),
              Optional(AllOf(HasSubstr("has compute capability 8.0"), HasSubstr("for compute capability 8.6"),
                             HasSubstr("-DLOCKSTEP_CUDA_ARCHITECTURES=80"))));
  EXPECT_NE(unmet({13000, "86", ""}, 90, 13000), std::nullopt);
  EXPECT_NE(unmet({13000, "", "90"}, 89, 13000), std::nullopt);
}

TEST(CudaRequirements, ASuffixNarrowsATarget) {
  EXPECT_EQ(unmet({13000, "100a", ""}, 100, 13000), std::nullopt);
  EXPECT_NE(unmet({13000, "100a", ""}, 103, 13000), std::nullopt);
  EXPECT_EQ(unmet({13000, "", "100f"}, 103, 13000), std::nullopt);
  EXPECT_NE(unmet({13000, "", "100f"}, 120, 13000), std::nullopt);
}

}  // namespace
}  // namespace lockstep::cuda
