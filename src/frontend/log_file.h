// The destination of -o, or of another output.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lockstep::frontend {

// Nothing is touched until the log is written, and then an earlier log is replaced in one step.
class LogFile {
 public:
  using Writer = std::function<void(std::FILE*)>;

  // Throws if the path cannot be written, or is one of the run's `inputs`. Messages call it a `kind`.
  LogFile(std::string path, std::span<const std::string> inputs, std::string_view kind = "log");

  // Throws if any of it fails, and leaves no part of a log in a file.
  void write(const Writer& writer) const;
  void write(std::string_view text) const;

  // Instead of `write`, for a log that others read while it grows. The first call empties the file.
  void append(std::string_view text);
  void close();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  File open(const std::string& place) const;
  void close(File file) const;
  void put(std::FILE* file, std::string_view text) const;
  void deliver(const Writer& writer) const;
  void write_and_close(const std::string& place, const Writer& writer) const;
  std::string make_sibling() const;
  void write_in_place(const Writer& writer) const;
  void write_and_rename(const Writer& writer) const;

  std::string path_;
  std::string action_;  // for messages
  File appended_;
  std::FILE* standard_stream_ = nullptr;
  std::optional<std::filesystem::path> rename_to_;  // the path without links, if renaming is the way
};

}  // namespace lockstep::frontend
