// Arguments holds all that a command line asks for.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/chunk/range.h"
#include "app/job/settings.h"
#include "app/options/requests.h"
#include "app/report/gates.h"
#include "app/search/request.h"
#include "lockstep/report.h"

namespace lockstep::options {

struct DeviceRequest {
  std::string backend = "auto";
  std::optional<int> index;                          // This is the first number of --device.
  std::vector<int> further;                          // These are the other numbers of --device.
  bool all = false;                                  // `--device all` sets it.
  std::map<std::string, int, std::less<>> index_of;  // Flags such as --cuda_device fill it.
  std::set<std::string, std::less<>> forbidden;      // Flags such as --no_cuda fill it.
  uint32_t gpumask = 0;
};

// Holds -w, -h, -p and -b, which make a format only once all four are given.
struct RawFlags {
  std::optional<int> width;
  std::optional<int> height;
  std::optional<Chroma> chroma;
  std::optional<int> depth;
};

struct ReportRequest {
  std::optional<std::string> summary;
  std::optional<std::string> html;
  bool lines = false;  // --jsonl sets it.
  std::optional<std::string> lines_path;
  std::optional<std::string> maps;   // This is the folder of --maps.
  std::vector<video::Length> shown;  // --show names these frames.
  report::GateRequest gates;

  bool shows_frames() const { return html || maps; }
  bool empty() const { return !summary && !shows_frames() && !lines && shown.empty() && gates.empty(); }
};

struct ParityRequest {
  std::vector<std::string> backends;  // If it is empty, every back end with a device is checked.
  std::vector<std::string> metrics;   // If it is empty, every metric is checked.
  int device = 0;
  bool json = false;
};

enum class Action { kScore, kMerge, kSearch, kLadder, kCompare, kParity, kHelp, kVersion, kListDevices };

struct Arguments : job::Settings {
  Action action = Action::kScore;
  std::optional<std::string> help_topic;
  RawFlags raw;

  std::optional<std::string> output;
  std::optional<LogFormat> log_format;  // If it is absent, the path's extension decides.
  std::optional<Precision> precision;
  ReportRequest reports;

  std::optional<std::string> chunk;
  std::optional<chunk::Range> range;
  std::vector<std::string> parts;  // `vmaf merge` joins these chunk files.
  search::Request search;
  ParityRequest parity;

  DeviceRequest device;

  bool quiet = false;
  bool explain = false;
  bool strict = false;
};

}  // namespace lockstep::options
