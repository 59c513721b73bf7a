// Removes temporary files and folders when the work ends, however it ends.
#pragma once

#include <filesystem>
#include <string>

namespace lockstep::search {

class TemporaryPath {
 public:
  // Makes a new folder in the system's temporary folder, which only the user can enter.
  static TemporaryPath folder();

  // Chooses a hidden name in the folder of `destination`, with the same extension. The file is not made.
  static TemporaryPath beside(const std::filesystem::path& destination);

  explicit TemporaryPath(std::filesystem::path path) : path_(std::move(path)) {}
  ~TemporaryPath();
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Returns nothing if the file cannot be read.
std::string contents_of(const std::filesystem::path& path);

}  // namespace lockstep::search
