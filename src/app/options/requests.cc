#include "app/options/requests.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <vector>

#include "core/nearest_name.h"
#include "core/text.h"
#include "core/trimmed.h"
#include "core/usage_error.h"

namespace lockstep::options {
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

// The colon of a Windows drive, as in C:\my.json, separates no items.
size_t after_drive(std::string_view value) {
  return starts_with_drive(value) ? std::string_view("C:").size() : 0;
}

std::string_view take_value(std::string_view& rest, std::string_view whole) {
  if (!rest.starts_with('"') && !rest.starts_with('\'')) {
    return trimmed(take(rest, rest.find(':', after_drive(rest))));
  }
  const char quote = rest.front();
  const size_t end = std::min(rest.find(std::string{quote, ':'}, 1), rest.size() - 1);
  if (end == 0 || rest[end] != quote) fail_usage("{}: a quoted value must end with its quote", whole);
  return take(rest, end + 1).substr(1, end - 1);
}

// Splits `rest` at its colons into items of the form KEY or KEY=VALUE. Messages quote `whole`, which it ends.
std::vector<Item> split_items(std::string_view rest, std::string_view whole) {
  std::vector<Item> items;
  do {
    Item item{trimmed(take(rest, rest.find_first_of(":=", after_drive(rest))))};
    if (item.key.empty()) fail_usage("\"{}\" has an empty item; look for a stray : or =", whole);
    if (rest.starts_with('=')) {
      rest = trimmed(rest.substr(1));
      item.value = take_value(rest, whole);
    }
    const auto earlier = std::ranges::find(items, item.key, &Item::key);
    if (earlier != items.end() && earlier->value != item.value)
      fail_usage("\"{}\" gives {} twice; keep one of them", whole, item.key);
    items.push_back(item);
  } while (!take(rest, 1).empty());
  return items;
}

std::string value_of(const Item& item, std::string_view whole) {
  if (!item.value || item.value->empty())
    fail_usage("\"{}\": {} needs a value, as in {}=VALUE", whole, item.key, item.key);
  return std::string(*item.value);
}

bool switch_of(const Item& item, std::string_view whole) {
  const std::optional<bool> on = parse_switch(item.value.value_or("true"));
  if (!on) fail_usage("\"{}\": {} must be true or false, not \"{}\"", whole, item.key, *item.value);
  return *on;
}

bool is_file_name(std::string_view name) {
  const std::string extension = extension_of(name);
  return extension == ".json" || extension == ".pkl" || name.find_first_of("/\\") != std::string_view::npos;
}

[[noreturn]] void refuse_model_item(const Item& item, std::string_view whole) {
  constexpr std::array<std::string_view, 5> kKeys{"version", "path", "name", "disable_clip",
                                                  "enable_transform"};
  fail_usage(
      "\"{}\": unknown item \"{}\"; the nearest is {}. A value with a colon needs quotes: "
      "'path=\"a:b.json\"'",
      whole, item.key, nearest_name(item.key, kKeys));
}

}  // namespace

ModelRequest parse_model(std::string_view text) {
  ModelRequest model;
  std::vector<Item> items = split_items(text, text);
  // A model's name or file may come first without its key.
  if (Item& first = items.front();
      !first.value && first.key != "disable_clip" && first.key != "enable_transform") {
    const bool named_later = std::ranges::any_of(
        items, [](const Item& item) { return item.key == "version" || item.key == "path"; });
    if (!named_later) first = {is_file_name(first.key) ? "path" : "version", first.key};
  }
  for (const Item& item : items) {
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
      model.settings.disable_clip = switch_of(item, text);
    } else if (item.key == "enable_transform") {
      model.settings.enable_transform = switch_of(item, text);
    } else if (dot != std::string_view::npos && item.value) {
      model.overloads[std::string(item.key.substr(0, dot))][std::string(item.key.substr(dot + 1))] =
          value_of(item, text);
    } else {
      refuse_model_item(item, text);
    }
  }
  if (model.label().empty()) fail_usage("\"{}\" needs version=NAME or path=FILE", text);
  if (!model.version.empty() && !model.path.empty())
    fail_usage("\"{}\" names two models; give either version= or path=, or one -m for each", text);
  return model;
}

FeatureRequest parse_feature(std::string_view text) {
  std::string_view rest = text;
  FeatureRequest feature{std::string(trimmed(take(rest, rest.find_first_of(":="))))};
  if (feature.metric.empty())
    fail_usage("the feature \"{}\" names no metric; start it with one, as in psnr:enable_mse=true", text);
  if (take(rest, 1).empty()) return feature;
  for (const Item& item : split_items(rest, text))
    feature.options[std::string(item.key)] = value_of(item, text);
  return feature;
}

}  // namespace lockstep::options
