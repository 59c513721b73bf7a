#include "app/job/files.h"

#include <algorithm>

#include "app/job/model_choice.h"
#include "video/read/variants.h"

namespace lockstep::job {

std::vector<std::string> model_files(const Settings& settings) {
  std::vector<std::string> paths;
  for (const ModelRequest& request : settings.models) {
    if (request.version.empty()) paths.push_back(request.path);
    for (const std::string& version : possible_versions(request)) {
      if (const auto path = model_file(version)) paths.push_back(path->string());
    }
  }
  return paths;
}

std::vector<std::string> files_read(const Settings& settings) {
  std::vector<std::string> paths = model_files(settings);
  const auto add = [&](const std::string& video) {
    std::ranges::move(video::files_of(video, settings.input), std::back_inserter(paths));
  };
  std::ranges::for_each(settings.input.distorted, add);
  add(settings.input.reference);
  return paths;
}

}  // namespace lockstep::job
