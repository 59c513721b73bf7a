// Another program, started from a list of words and never through a shell.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lockstep::os {

class ChildProcess {
 public:
  // The first word names the program, which is sought on the PATH. Its standard output and error go to those
  // files. Throws a std::system_error if it cannot start.
  ChildProcess(const std::vector<std::string>& words, const std::string& output_path,
               const std::string& error_path);
  ~ChildProcess();  // It kills a program that still runs.
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // One other thread may call these two. Writing waits for the program to read, and gives false once it has
  // ended. The process must ignore SIGPIPE.
  bool write_input(std::span<const std::byte> bytes);
  void close_input();

  // Null while it runs. A signal counts as 128 and its number, as in a shell.
  std::optional<int> exit_status();

  // Returns once it has ended.
  void kill();

 private:
  struct Native;
  std::unique_ptr<Native> native_;
};

}  // namespace lockstep::os
