// The destination of -o.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace lockstep::cli {

// Nothing is touched until the log is written, and then an earlier log is replaced in one step.
class LogFile {
 public:
  using Writer = std::function<void(std::FILE*)>;

  // Throws if the path cannot be written, or is one of the run's `inputs`.
  LogFile(std::string path, std::span<const std::string> inputs);

  // Throws if any of it fails, and leaves no part of a log in a file.
  void write(const Writer& writer) const;

 private:
  void write_in_place(const Writer& writer) const;
  void write_and_rename(const Writer& writer) const;

  std::string path_;
  std::FILE* standard_stream_ = nullptr;
  std::optional<std::filesystem::path> rename_to_;  // the path without links, if renaming is the way
};

}  // namespace lockstep::cli
