#include "core/options.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>

#include "core/fail.h"
#include "core/nearest_name.h"
#include "core/parse_exactly.h"
#include "core/text.h"

namespace lockstep {
namespace {

constexpr Message kInvalidOption{Severity::kError, "invalid_option",
                                 R"({metric}: option {option} must be {range}, not "{value}")"};
constexpr Message kFractionalOption{Severity::kError, "fractional_option",
                                    "{metric}: option {option} takes a whole number, not {value}"};
constexpr Message kOptionGivenTwice{
    Severity::kError, "option_given_twice",
    "{metric}: {option}={value} and {alias}={other_value} set the same option; give only one"};
constexpr Message kUnknownOption{Severity::kError, "unknown_option",
                                 R"({metric} has no option "{option}"; the nearest is {nearest})"};
constexpr Message kNoOptions{Severity::kError, "unknown_option",
                             R"({metric} has no option "{option}"; it takes no options)"};

// libvmaf passes every number through a float and six digits, and scores depend on that.
std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::optional<double> value = parse_exactly<double>(text);
  if (!value || !(std::abs(*value) <= std::numeric_limits<float>::max())) return std::nullopt;
  return parse_exactly<double>(to_string(double{static_cast<float>(*value)}));
}

std::optional<OptionValue> parse_value(const OptionSpec& spec, std::string_view text) {
  if (std::holds_alternative<bool>(spec.fallback)) return parse_switch(text);
  if (std::holds_alternative<std::string>(spec.fallback)) {
    if (spec.choices.empty() || std::ranges::count(spec.choices, text) > 0) return std::string(text);
    return std::nullopt;
  }
  const std::optional<double> number = parse_number(text);
  if (!number || *number < spec.min || *number > spec.max) return std::nullopt;
  if (std::holds_alternative<int>(spec.fallback)) return static_cast<int>(*number);
  return *number;
}

}  // namespace

std::string to_string(const OptionValue& value) {
  if (const double* number = std::get_if<double>(&value)) return fmt::format("{:g}", *number);
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::string describe_default(const OptionSpec& spec) {
  return spec.unless_given.empty() ? to_string(spec.fallback) : std::string(spec.unless_given);
}

std::string describe_range(const OptionSpec& spec) {
  if (std::holds_alternative<bool>(spec.fallback)) return "true or false";
  if (std::holds_alternative<std::string>(spec.fallback)) {
    return spec.choices.empty() ? "any text" : fmt::format("one of {}", fmt::join(spec.choices, ", "));
  }
  if (spec.max == std::numeric_limits<double>::max()) return fmt::format("{:g} or more", spec.min);
  return fmt::format("{:g} to {:g}", spec.min, spec.max);
}

OptionValues::OptionValues(std::string_view owner, std::span<const OptionSpec> specs, const OptionMap& given,
                           const WarningSink& warn)
    : specs_(specs) {
  std::vector<std::string_view> known;
  for (const OptionSpec& spec : specs) {
    known.push_back(spec.name);
    if (!spec.alias.empty()) known.push_back(spec.alias);

    auto found = given.find(spec.name);
    if (found == given.end() && !spec.alias.empty()) found = given.find(spec.alias);
    if (found == given.end()) {
      values_.push_back(spec.fallback);
      continue;
    }
    const std::string& text = found->second;
    const std::optional<OptionValue> value = parse_value(spec, text);
    if (!value) fail(kInvalidOption, owner, spec.name, describe_range(spec), text);
    if (const int* whole = std::get_if<int>(&*value); whole != nullptr && *whole != parse_number(text))
      warn(diagnose(kFractionalOption, owner, spec.name, text));
    if (const auto alias = given.find(spec.alias);
        alias != given.end() && parse_value(spec, alias->second) != value)
      warn(diagnose(kOptionGivenTwice, owner, spec.name, text, spec.alias, alias->second));
    values_.push_back(*value);
  }
  for (const auto& [name, text] : given) {
    if (std::ranges::count(known, name) > 0) continue;
    warn(known.empty() ? diagnose(kNoOptions, owner, name)
                       : diagnose(kUnknownOption, owner, name, nearest_name(name, known)));
  }
}

void OptionValues::reset(std::string_view name) {
  const auto spec = std::ranges::find(specs_, name, &OptionSpec::name);
  values_.at(spec - specs_.begin()) = spec->fallback;
}

OptionMap OptionValues::changed() const {
  OptionMap options;
  for (size_t i = 0; i < specs_.size(); ++i) {
    if (values_[i] != specs_[i].fallback) options.emplace(specs_[i].name, to_string(values_[i]));
  }
  return options;
}

std::string OptionValues::key_suffix() const {
  std::map<std::string_view, std::string> by_name;
  for (size_t i = 0; i < specs_.size(); ++i) {
    const OptionSpec& spec = specs_[i];
    if (!spec.in_key || values_[i] == spec.fallback) continue;
    std::string& part = by_name[spec.name];
    part = fmt::format("_{}", spec.alias.empty() ? spec.name : spec.alias);
    if (!std::holds_alternative<bool>(values_[i])) part += "_" + to_string(values_[i]);
  }
  std::string suffix;
  for (const auto& [name, part] : by_name) suffix += part;
  return suffix;
}

}  // namespace lockstep
