// Encodes values for the page's JSON.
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

// Returns the numbers' bytes in base64, which the page turns into a typed array.
template <class Number>
std::string packed(const std::vector<Number>& numbers) {
  static_assert(std::endian::native == std::endian::little);
  return base64({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
}

// Returns the points that each feature has cost that frame, or null unless the score is a model's.
PageJson costs_json(const job::Rendition& rendition, const std::string& score, uint32_t frame);

}  // namespace lockstep::report
