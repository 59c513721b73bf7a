// Reads a file that --summary has written.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "core/message.h"

namespace lockstep::report {

inline constexpr Message kNotASummary{
    Severity::kError, "not_a_summary",
    R"("{path}" is not a summary of scores ({problem}); write one with `vmaf -r SOURCE -d ENCODE... --summary FILE`)"};

// Throws an Error that names the path unless the file is JSON with a schema that this version knows. The
// caller checks the other members.
nlohmann::ordered_json read_summary(const std::string& path, size_t most_mebibytes);

}  // namespace lockstep::report
