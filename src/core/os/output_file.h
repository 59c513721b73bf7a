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

// An existing file is left alone until the first write. The path "-" means standard output.
class OutputFile {
 public:
  using Writer = std::function<void(std::FILE*)>;

  enum class Way {
    // Replaces an earlier file by an atomic rename, or writes in place if a rename would lose its links or
    // its owner.
    kReplace,
    // Writes in place, so that whoever holds the file open sees the new text. A full disk leaves the old
    // text.
    kInPlace,
    // Even after a power cut, the file has either its old content or all of the new. It must be a regular
    // file.
    kDurable,
  };

  // Throws if the path cannot be written. `kind` is what messages call the file, such as "log".
  OutputFile(std::string path, std::string_view kind, Way way = Way::kReplace);

  // Writes the whole file, and throws if any step fails.
  void write(const Writer& writer) const;
  void write(std::string_view text) const;

  // Use this instead of `write` for a file that others read while it grows. The first call empties the file.
  void append(std::string_view text);
  void close();

  // Returns whether the stream or the path leads to the same regular file or pipe as this output.
  bool overwrites(std::FILE* stream) const;
  bool overwrites(const std::string& path) const;

  // Removes what has been written of the latest file. It is meant for the signal handler of a program that
  // writes one file at a time.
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
  // Messages quote this phrase, such as "write the log".
  std::string action_;
  Way way_;
  os::Stream appended_;
  std::FILE* standard_stream_ = nullptr;
  // If the file is written under a temporary name, it is then renamed to this path, which has no links.
  std::optional<std::filesystem::path> rename_to_;
};

}  // namespace lockstep
