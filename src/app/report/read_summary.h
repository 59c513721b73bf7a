// Reads a file that --summary has written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "core/fail.h"
#include "core/message.h"

namespace lockstep::report {

inline constexpr Message kNotASummary{
    Severity::kError, "not_a_summary",
    R"("{path}" is not a summary of scores ({problem}); write one with `vmaf -r SOURCE -d ENCODE... --summary FILE`)"};

// Throws an Error that names the path unless the file is JSON with a schema that this version knows. The
// caller checks the other members.
nlohmann::ordered_json read_summary(const std::string& path, size_t most_mebibytes);

// Reads a count of the summary at `path`. The library would cast any number to T, even one that T cannot
// hold.
template <class T>
T whole_member(const std::string& path, const nlohmann::ordered_json& object, const char* name) {
  const nlohmann::ordered_json& value = object.at(name);
  if (!value.is_number_unsigned() || !std::in_range<T>(value.get<uint64_t>()))
    fail(kNotASummary, path, fmt::format("its \"{}\" is no count", name));
  return value.get<T>();
}

}  // namespace lockstep::report
