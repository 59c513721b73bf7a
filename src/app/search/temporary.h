// Files and folders that must not outlive the work, however it ends.
#pragma once

#include <filesystem>
#include <string>

namespace lockstep::search {

class TemporaryPath {
 public:
  // A new folder among the system's temporary ones, which only the user can enter.
  static TemporaryPath folder();

  // A hidden name in the folder of `destination`, with its extension. The file is not made.
  static TemporaryPath beside(const std::filesystem::path& destination);

  explicit TemporaryPath(std::filesystem::path path) : path_(std::move(path)) {}
  ~TemporaryPath();
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Empty if it cannot be read.
std::string contents_of(const std::filesystem::path& path);

}  // namespace lockstep::search
