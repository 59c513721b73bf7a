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
  // The destructor kills the program if it still runs.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // One other thread may call write_input and close_input. Writing blocks until the program reads, and
  // returns false once the program has ended. The calling process must ignore SIGPIPE.
  bool write_input(std::span<const std::byte> bytes);
  void close_input();

  // Returns nothing while the program runs. Death by a signal gives 128 plus the signal's number, as in a
  // shell.
  std::optional<int> exit_status();

  // Returns once the program has ended.
  void kill();

 private:
  struct Native;
  std::unique_ptr<Native> native_;
};

}  // namespace lockstep::os
