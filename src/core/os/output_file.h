// Writing a file so that a failure leaves no part of it behind.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/os/file.h"

namespace lockstep {

// Nothing is touched until it is written. The path "-" is standard output.
class OutputFile {
 public:
  using Writer = std::function<void(std::FILE*)>;

  enum class Way {
    kReplace,  // an earlier file is replaced in one step where that loses nothing of it, and else in place
    kInPlace,  // whoever holds the file open sees the new text; a full disk leaves the old
    kDurable,  // regular files only; even after a power cut it has its old content or all of the new
  };

  // Throws if the path cannot be written. Messages call it a `kind`.
  OutputFile(std::string path, std::string_view kind, Way way = Way::kReplace);

  // Throws if any of it fails.
  void write(const Writer& writer) const;
  void write(std::string_view text) const;

  // Instead of `write`, for a file that others read while it grows. The first call empties it.
  void append(std::string_view text);
  void close();

  // Whether that stream, or that path, leads to the same regular file or pipe.
  bool overwrites(std::FILE* stream) const;
  bool overwrites(const std::string& path) const;

  // Removes what has been written of the latest file. For the signal handler of a program that writes one at
  // a time.
  static void undo_unfinished();

 private:
  os::Stream open(const std::string& place, os::StreamMode mode) const;
  void close(os::Stream file) const;
  void put(std::FILE* file, std::string_view text) const;
  void deliver(const Writer& writer) const;
  std::string name_sibling() const;
  void write_in_place(const Writer& writer) const;
  void write_and_rename(const Writer& writer) const;

  std::string path_;
  std::string action_;  // for messages
  Way way_;
  os::Stream appended_;
  std::FILE* standard_stream_ = nullptr;
  std::optional<std::filesystem::path> rename_to_;  // the path without links, if renaming is the way
};

}  // namespace lockstep
