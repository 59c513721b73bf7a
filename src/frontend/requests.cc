#include "frontend/requests.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <vector>

#include "core/nearest_name.h"
#include "core/trimmed.h"
#include "core/usage_error.h"

namespace lockstep::frontend {
namespace {

struct Item {
  std::string_view key;
  std::optional<std::string_view> value;
};

std::string_view take(std::string_view& rest, size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}

bool starts_with_drive(std::string_view value) {
  return value.size() > 2 && std::isalpha(static_cast<unsigned char>(value[0])) != 0 && value[1] == ':' &&
         (value[2] == '\\' || value[2] == '/');
}

std::string_view take_value(std::string_view& rest, std::string_view whole) {
  if (!rest.starts_with('"') && !rest.starts_with('\'')) {
    return trimmed(take(rest, rest.find(':', starts_with_drive(rest) ? 2 : 0)));
  }
  const char quote = rest.front();
  const size_t end = std::min(rest.find(std::string{quote, ':'}, 1), rest.size() - 1);
  if (end == 0 || rest[end] != quote) fail_usage("{}: a quoted value must end with its quote", whole);
  return take(rest, end + 1).substr(1, end - 1);
}

// KEY or KEY=VALUE, joined by colons. `rest` is the end of `whole`.
std::vector<Item> split_items(std::string_view rest, std::string_view whole) {
  std::vector<Item> items;
  do {
    Item& item = items.emplace_back(Item{trimmed(take(rest, rest.find_first_of(":=")))});
    if (item.key.empty()) fail_usage("\"{}\" has an empty item; look for a stray : or =", whole);
    if (rest.starts_with('=')) {
      rest = trimmed(rest.substr(1));
      item.value = take_value(rest, whole);
    }
  } while (!take(rest, 1).empty());
  return items;
}

std::string value_of(const Item& item, std::string_view whole) {
  if (!item.value || item.value->empty())
    fail_usage("\"{}\": {} needs a value, as in {}=VALUE", whole, item.key, item.key);
  return std::string(*item.value);
}

void set_flag(bool& flag, const Item& item, const WarningSink& warn) {
  const std::string_view value = item.value.value_or("true");
  if (value == "true") {
    flag = true;
  } else if (value != "false") {
    warn(fmt::format("{}={} is ignored; the value is true or false", item.key, value));
  }
}

[[noreturn]] void refuse_model_item(const Item& item, std::string_view whole) {
  constexpr std::array<std::string_view, 5> kKeys{"version", "path", "name", "disable_clip",
                                                  "enable_transform"};
  if (!item.value && whole.starts_with(item.key)) {
    fail_usage("\"{0}\": name a model with version={1} or a file with path={1}", whole, item.key);
  }
  fail_usage(
      "\"{}\": unknown item \"{}\"; the nearest is {}. A value with a colon needs quotes: "
      "'path=\"a:b.json\"'",
      whole, item.key, nearest_name(item.key, kKeys));
}

}  // namespace

ModelRequest parse_model(std::string_view text, const WarningSink& warn) {
  ModelRequest model;
  for (const Item& item : split_items(text, text)) {
    const size_t dot = item.key.find('.');
    if (item.key == job::kAutomaticModel && !item.value) {
      model.version = item.key;
    } else if (item.key == "version") {
      model.version = value_of(item, text);
    } else if (item.key == "path") {
      model.path = value_of(item, text);
    } else if (item.key == "name") {
      model.settings.name = value_of(item, text);
    } else if (item.key == "disable_clip") {
      set_flag(model.settings.disable_clip, item, warn);
    } else if (item.key == "enable_transform") {
      set_flag(model.settings.enable_transform, item, warn);
    } else if (dot != std::string_view::npos && item.value) {
      model.overloads[std::string(item.key.substr(0, dot))][std::string(item.key.substr(dot + 1))] =
          value_of(item, text);
    } else {
      refuse_model_item(item, text);
    }
  }
  if (model.label().empty()) fail_usage("\"{}\" needs version=NAME or path=FILE", text);
  if (!model.version.empty() && !model.path.empty())
    warn(fmt::format("path={} is ignored, since version={} is given too", model.path, model.version));
  return model;
}

FeatureRequest parse_feature(std::string_view text) {
  std::string_view rest = text;
  FeatureRequest feature{std::string(trimmed(take(rest, rest.find_first_of(":="))))};
  if (feature.metric.empty()) fail_usage("the feature \"{}\" names no metric", text);
  if (take(rest, 1).empty()) return feature;
  for (const Item& item : split_items(rest, text))
    feature.options[std::string(item.key)] = value_of(item, text);
  return feature;
}

}  // namespace lockstep::frontend
