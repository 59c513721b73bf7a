// How values are written into the page's JSON.
#pragma once

#include <bit>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "app/job/rendition.h"

namespace lockstep::report {

using PageJson = nlohmann::ordered_json;

std::string base64(std::string_view bytes);

// Text that the page turns into a typed array.
template <class Number>
std::string packed(const std::vector<Number>& numbers) {
  static_assert(std::endian::native == std::endian::little);
  return base64({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
}

// What each feature has cost that frame; null unless the score is a model's.
PageJson costs_json(const job::Rendition& rendition, const std::string& score, uint32_t frame);

}  // namespace lockstep::report
