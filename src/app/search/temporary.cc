#include "app/search/temporary.h"

#include <fstream>
#include <random>
#include <sstream>

#include "core/os/system_error.h"

namespace lockstep::search {
namespace {

namespace fs = std::filesystem;

std::string random_name() {
  std::random_device random;
  return fmt::format("vmaf-{:08x}{:08x}", random(), random());
}

}  // namespace

TemporaryPath TemporaryPath::folder() {
  std::error_code problem;
  const fs::path path = fs::temp_directory_path(problem) / random_name();
  if (problem) fail_with_code(problem, "use the temporary folder that is named by", "TMPDIR");
  fs::create_directory(path, problem);
  if (problem) fail_with_code(problem, "make the temporary folder", path.string());
  fs::permissions(path, fs::perms::owner_all, problem);
  return TemporaryPath(path);
}

TemporaryPath TemporaryPath::beside(const fs::path& destination) {
  return TemporaryPath(destination.parent_path() / ("." + random_name() + destination.extension().string()));
}

TemporaryPath::~TemporaryPath() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string contents_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

}  // namespace lockstep::search
