#include "frontend/rendition_paths.h"

#include <algorithm>

#include "core/usage_error.h"
#include "job/job.h"

namespace lockstep::frontend {
namespace {

constexpr std::string_view kName = "{name}";

}  // namespace

bool names_rendition(std::string_view pattern) { return pattern.find(kName) != std::string_view::npos; }

std::vector<std::string> rendition_paths(std::string_view flag, const std::string& pattern,
                                         std::span<const std::string> videos) {
  if (videos.size() > 1 && !names_rendition(pattern)) {
    fail_usage("{0}: several renditions need {1} in the path, as in {0} '{1}.json'", flag, kName);
  }
  std::vector<std::string> paths;
  for (const std::string& video : videos) {
    const std::string name = job::rendition_name(video);
    std::string path = pattern;
    for (size_t at = path.find(kName); at != std::string::npos; at = path.find(kName, at + name.size()))
      path.replace(at, kName.size(), name);
    if (const auto twin = std::ranges::find(paths, path); twin != paths.end()) {
      fail_usage("{}: \"{}\" and \"{}\" would both be written to \"{}\"; rename one of them", flag,
                 videos[twin - paths.begin()], video, path);
    }
    paths.push_back(std::move(path));
  }
  return paths;
}

std::vector<std::string> files_read(const job::Settings& settings) {
  std::vector<std::string> paths = settings.input.distorted;
  paths.push_back(settings.input.reference);
  for (const job::ModelRequest& model : settings.models) paths.push_back(model.path);
  return paths;
}

}  // namespace lockstep::frontend
