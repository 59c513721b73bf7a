// Opens a run's outputs so that none overwrites an input, or another output.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "app/options/log_file.h"
#include "core/os/paths.h"
#include "core/usage_error.h"

namespace lockstep::cli {

class Destinations {
 public:
  explicit Destinations(std::span<const std::string> files_read) : files_read_(files_read) {}

  options::LogFile open(const std::string& path, std::string_view kind) {
    options::LogFile file(path, files_read_, kind);
    reserve(path);
    return file;
  }

  // Claims a path without opening it, which is all that an output of another program needs.
  void reserve(const std::string& path) {
    // Outputs may share a device such as /dev/null, or a pipe in /dev/fd, which has no real path.
    const std::optional<std::filesystem::path> place = os::real_path(path);
    const std::optional<os::FileStatus> status = os::status_of(path);
    const bool is_device = status && status->kind == os::FileKind::kOther;
    const bool shareable = path != "-" && (!place || is_device);
    if (!shareable && !reserved_.insert(place.value_or(path)).second)
      fail_usage("two outputs would be written to \"{}\"; give each a path of its own", path);
  }

  std::vector<options::LogFile> open_each(const std::vector<std::string>& paths) {
    std::vector<options::LogFile> files;
    files.reserve(paths.size());
    for (const std::string& path : paths) files.push_back(open(path, "log"));
    return files;
  }

 private:
  std::span<const std::string> files_read_;
  std::set<std::filesystem::path> reserved_;
};

}  // namespace lockstep::cli
