#include "logs/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

// Returns the name with each character replaced by respell(code point, its offset), unless that is empty.
template <class Respell>
std::string rewrite(std::string_view name, const Respell& respell) {
  const auto valid = nlohmann::json::parse(json_string(name)).get<std::string>();
  std::string result;
  for (size_t at = 0; at < valid.size();) {
    const auto lead = static_cast<uint8_t>(valid[at]);
    const int length = std::max(std::countl_one(lead), 1);
    uint32_t code = lead & (0xFFU >> length);
    for (int i = 1; i < length; ++i) code = code << 6 | (valid[at + i] & 0x3FU);
    const std::string spelling = respell(code, at);
    result += spelling.empty() ? valid.substr(at, length) : spelling;
    at += length;
  }
  return result;
}

std::string spell_out(uint32_t code) { return fmt::format("_x{:04X}_", code); }

bool is_one_of(uint32_t code, std::string_view characters) {
  return code < 0x80 && characters.find(static_cast<char>(code)) != std::string_view::npos;
}

// Accepts the letters that every edition of XML allows in names: Latin, Greek, Cyrillic, kana, Han and
// Hangul.
bool is_xml_letter(uint32_t code) {
  static constexpr auto kRanges = std::to_array<std::pair<uint32_t, uint32_t>>({{'A', 'Z'},
                                                                                {'_', '_'},
                                                                                {'a', 'z'},
                                                                                {0xC0, 0xD6},
                                                                                {0xD8, 0xF6},
                                                                                {0xF8, 0x131},
                                                                                {0x141, 0x148},
                                                                                {0x14A, 0x17E},
                                                                                {0x391, 0x3A1},
                                                                                {0x3A3, 0x3CE},
                                                                                {0x40E, 0x44F},
                                                                                {0x3041, 0x3094},
                                                                                {0x30A1, 0x30FA},
                                                                                {0x4E00, 0x9FA5},
                                                                                {0xAC00, 0xD7A3}});
  return std::ranges::any_of(kRanges,
                             [&](const auto& range) { return range.first <= code && code <= range.second; });
}

}  // namespace

std::string json_string(std::string_view name) {
  return nlohmann::json(name).dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false,
                                   nlohmann::json::error_handler_t::replace);
}

std::string xml_text(std::string_view name) {
  return rewrite(name, [](uint32_t code, size_t /*at*/) -> std::string {
    if (code == '&') return "&amp;";
    if (code == '<') return "&lt;";
    if (code == '>') return "&gt;";
    if (code == '"') return "&quot;";
    if (is_one_of(code, "\t\n\r")) return fmt::format("&#{};", code);
    return code < ' ' || code == 0xFFFE || code == 0xFFFF ? spell_out(code) : "";
  });
}

std::string xml_attribute_name(std::string_view name) {
  if (name.empty()) return "_x_";
  const bool is_reserved = name == "frameNum" || name == "xmlns";
  return rewrite(name, [&](uint32_t code, size_t at) {
    const bool fits = at == 0 ? is_xml_letter(code) && !is_reserved
                              : is_xml_letter(code) || is_one_of(code, "0123456789.-");
    return fits ? "" : spell_out(code);
  });
}

std::string csv_field(std::string_view name) {
  std::string field = rewrite(name, [](uint32_t code, size_t /*at*/) { return code == '"' ? "\"\"" : ""; });
  const size_t first = field.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && is_one_of(field[first], "=+-@")) field.insert(field.begin(), '\'');
  return field.find_first_of("\",;\t\r\n") == std::string::npos ? field : fmt::format("\"{}\"", field);
}

std::string sub_text(std::string_view name) {
  return rewrite(name, [](uint32_t code, size_t at) {
    return code < ' ' || is_one_of(code, "|{}<>\\") || (code == '/' && at == 0) ? spell_out(code) : "";
  });
}

}  // namespace lockstep
