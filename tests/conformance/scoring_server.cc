// Scores one command line after another on a device that stays open, so that each kernel is compiled once. A
// software driver takes seconds for that, and milliseconds for a conformance case.
//
// usage: scoring_server BACKEND FOLDER. FOLDER has the FIFOs `requests` and `replies`; scoring_client uses
// them.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "app/job/job.h"
#include "app/options/command_line.h"
#include "app/options/score_log.h"

namespace lockstep {
namespace {

// Writes the log, and returns what --explain prints. The client prints the file `standard_output`.
std::string score(std::vector<std::string> words, const DeviceHandle& device,
                  const std::string& standard_output) {
  std::vector<char*> argv;
  argv.reserve(words.size());
  for (std::string& word : words) argv.push_back(word.data());
  const options::Arguments arguments =
      options::parse_command_line(static_cast<int>(argv.size()), argv.data());
  job::Job job(arguments, {.select_device = [&](const auto&... /*needs*/) { return device; }});
  const double seconds = job.run().seconds;
  const job::Rendition& rendition = job.renditions().front();
  options::write_score_log({arguments.output == "-" ? standard_output : arguments.output.value(), {}},
                           {job.reference(), job.renditions(), arguments.subsample, seconds}, rendition,
                           arguments.log_format.value(), arguments.precision.value_or(Precision()));
  std::string places;
  for (const Placement& place : rendition.placements)
    places += fmt::format("{}: {} {}\n", place.metric, place.backend, place.unit);
  return places;
}

// A request is words that each end in a zero byte. Its reply is a line with the exit status, and then the
// messages.
[[noreturn]] void serve(const DeviceHandle& device, const std::filesystem::path& folder) {
  while (true) {
    std::vector<std::string> words{"vmaf"};
    std::ifstream request(folder / "requests");
    if (!request) std::exit(0);
    for (std::string word; std::getline(request, word, '\0');) words.push_back(word);
    request.close();
    std::string reply;
    try {
      reply = "0\n" + score(std::move(words), device, (folder / "output").string());
    } catch (const std::exception& error) {
      reply = fmt::format("255\n{}\n", error.what());
    }
    std::ofstream(folder / "replies") << reply;
  }
}

}  // namespace
}  // namespace lockstep

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: scoring_server BACKEND FOLDER\n");
    return 1;
  }
  lockstep::serve(lockstep::open_device(argv[1]), argv[2]);
}
