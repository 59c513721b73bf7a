// Reads a file that --summary has written.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace lockstep::report {

// An Error gives the reason, but not the path. The caller checks the members.
nlohmann::ordered_json read_summary(const std::string& path, size_t most_mebibytes);

}  // namespace lockstep::report
