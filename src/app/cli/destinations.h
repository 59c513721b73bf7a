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

// Hands out destinations, each once.
class Destinations {
 public:
  explicit Destinations(std::span<const std::string> files_read) : files_read_(files_read) {}

  options::LogFile take(const std::string& path, std::string_view kind) {
    options::LogFile file(path, files_read_, kind);
    reserve(path);
    return file;
  }

  // For an output that another program writes.
  void reserve(const std::string& path) {
    const std::optional<std::filesystem::path> place = os::real_path(path);  // A pipe in /dev/fd has none.
    const std::optional<os::FileStatus> status = os::status_of(path);
    const bool is_device = status && status->kind == os::FileKind::kOther;
    const bool shareable = path != "-" && (!place || is_device);
    if (!shareable && !taken_.insert(place.value_or(path)).second)
      fail_usage("two outputs would be written to \"{}\"", path);
  }

  std::vector<options::LogFile> take_each(const std::vector<std::string>& paths) {
    std::vector<options::LogFile> files;
    files.reserve(paths.size());
    for (const std::string& path : paths) files.push_back(take(path, "log"));
    return files;
  }

 private:
  std::span<const std::string> files_read_;
  std::set<std::filesystem::path> taken_;
};

}  // namespace lockstep::cli
