#include <algorithm>
#include <array>

#include "lockstep/model.h"
#include "model/catalog.h"
#include "model/support.h"
#include "model/tiny_models.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(ModelFile, MayHaveAByteOrderMarkAndWindowsLineEnds) {
  std::string text = "\xEF\xBB\xBF";
  for (const char character : linear_model("x", 3).dump(2) + "\n") {
    text += character == '\n' ? "\r\n" : std::string(1, character);
  }
  const ScratchFolder folder;
  const Model model = Model::from_file(folder.write("saved.json", text));
  EXPECT_EQ(model.name(), "vmaf");
  EXPECT_EQ(model.raw_score(std::array{2.0}), 6);
}

TEST(ModelFile, ErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  const auto error = [](const std::string& path) { return error_of([&] { Model::from_file(path); }); };
  EXPECT_THAT(error(folder.path("absent.json")), AllOf(HasSubstr("absent.json"), HasSubstr("No such file")));
  EXPECT_THAT(error(folder.path()), HasSubstr("Is a directory"));
  EXPECT_THAT(error(folder.write("old.pkl", "")), HasSubstr("pickle"));
  EXPECT_THAT(error(folder.write("wide.json", std::string("\xFF\xFE{\0}\0", 6))), HasSubstr("UTF-8"));
  EXPECT_THAT(error("/dev/zero"), HasSubstr("limit of 16 MiB"));
}

TEST(ModelVersion, TheEstimateIsAlwaysThereUnderItsOwnName) {
  const Model model = Model::from_version("vmaf_estimate");
  EXPECT_EQ(model.name(), "vmaf_estimate");
  EXPECT_EQ(Model::from_version("vmaf_estimate", {.name = "mine"}).name(), "mine");
  // libvmaf gives 83.856284 for these features with vmaf_v0.6.1.
  EXPECT_NEAR(model.raw_score(std::array{0.962084, 0.0, 0.505712, 0.879061, 0.937873, 0.964301}), 83.856284,
              0.05);
}

TEST(ModelVersion, EveryAvailableOneLoads) {
  EXPECT_EQ(model_versions().size(), 18);
  for (const std::string_view version : model_versions()) {
    if (!model_available(version)) continue;
    const bool is_collection = version.find("_b_") != std::string_view::npos;
    EXPECT_EQ(Model::from_version(version).members().size(), is_collection ? 20 : 0) << version;
  }
}

TEST(ModelVersion, AMistypedOneGetsASuggestion) {
  EXPECT_FALSE(model_available("vmaf_0.6.1"));
  EXPECT_THAT(error_of([] { Model::from_version("vmaf_0.6.1"); }), HasSubstr("the nearest is vmaf_v0.6.1"));
}

// As in a build without Netflix's files.
constexpr CatalogEntry kAbsent{"vmaf_v9", "family/vmaf_v9.json"};

TEST(ModelVersion, AnAbsentOneSaysHowToGetIt) {
  const ScopedVariable variable("VMAF_MODELS", "");
  EXPECT_THAT(
      error_of([] { load_entry(kAbsent, {}); }),
      AllOf(HasSubstr("model/family/vmaf_v9.json"), HasSubstr("VMAF_MODELS"), HasSubstr("vmaf_estimate")));
}

TEST(ModelVersion, AnAbsentOneIsFoundAtRunTimeInEachLayout) {
  for (const char* place : {"vmaf_v9.json", "family/vmaf_v9.json", "model/family/vmaf_v9.json"}) {
    const ScratchFolder folder;
    const ScopedVariable variable("VMAF_MODELS", folder.path());
    folder.write(place, linear_model("found").dump());
    EXPECT_EQ(load_entry(kAbsent, {}).inputs()[0].output, "found");
  }
}

}  // namespace
}  // namespace lockstep
