#include "model/member_names.h"

#include <cctype>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/message.h"
#include "core/nearest_name.h"
#include "core/text.h"

namespace lockstep {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string_view>;

constexpr Message kMisspeltMember{
    Severity::kError, "misspelt_member",
    R"({object} has the member "{member}", which is unknown; rename it to "{nearest}", or remove it)"};
constexpr Message kMisplacedMember{
    Severity::kError, "misplaced_member",
    R"("{member}" stands beside model_dict, where it is ignored; move it into model_dict)"};

std::string letters_and_digits(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return plain;
}

bool is_near_miss(std::string_view found, std::string_view known) {
  constexpr size_t kShortName = 4;
  const std::string one = letters_and_digits(found);
  const std::string other = letters_and_digits(known);
  const bool shortened = one.size() >= kShortName && (other.starts_with(one) || other.ends_with(one));
  return shortened || edit_distance(one, other) <= (other.size() < kShortName ? 1 : 2);
}

// A similar name is not reported if the real member is there too, since it is then a spare copy such as
// "score_clip2".
void check_object(const Json& parent, const char* name, const Names& known, const WarningSink& warn) {
  const auto object = parent.find(name);
  if (object == parent.end() || !object->is_object()) return;
  for (const auto& [member, value] : object->items()) {
    if (std::ranges::count(known, member) > 0) continue;
    for (const std::string_view candidate : known) {
      if (object->contains(candidate) || !is_near_miss(member, candidate)) continue;
      warn(diagnose(kMisspeltMember, name, member, candidate));
      break;
    }
  }
}

}  // namespace

void check_member_names(const Json& file, const WarningSink& warn) {
  const auto model = file.find("model_dict");
  if (model == file.end()) return;
  const Names members{"feature_opts_dicts", "score_clip",   "score_transform", "chroma_correction_parameter",
                      "conversion_target",  "default_name", "model_type",      "norm_type",
                      "feature_names",      "slopes",       "intercepts",      "model"};
  for (const std::string_view member : members) {
    if (file.contains(member) && !model->contains(member)) warn(diagnose(kMisplacedMember, member));
  }
  check_object(file, "model_dict", members, warn);
  check_object(*model, "score_transform", {"enabled", "p0", "p1", "p2", "knots", "out_lte_in", "out_gte_in"},
               warn);
  check_object(*model, "conversion_target",
               {"colorspace", "pixel_format", "bit_depth", "resolution", "assumed_color_if_untagged"}, warn);
}

}  // namespace lockstep
