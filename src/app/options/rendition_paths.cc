#include "app/options/rendition_paths.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "app/job/rendition.h"
#include "app/options/messages.h"
#include "core/usage_error.h"

namespace lockstep::options {
namespace {

constexpr std::string_view kName = "{name}";

// Lists the names that could stand for a video, best first: its name with ever more of its folders in front,
// and then each of those with its extension.
std::vector<std::string> possible_names(const std::string& video, size_t most_folders) {
  std::filesystem::path folder = std::filesystem::absolute(video).lexically_normal().parent_path();
  std::vector<std::string> names{job::rendition_name(video)};
  for (size_t i = 0; i < most_folders; ++i, folder = folder.parent_path())
    names.push_back(folder.has_filename() ? fmt::format("{}_{}", folder.filename().string(), names.back())
                                          : names.back());
  for (size_t i = 0; i <= most_folders; ++i)
    names.push_back(names[i] + std::filesystem::path(video).extension().string());
  return names;
}

// Videos of one name all get the same number of folders, so that their outputs are named alike.
std::string distinct_name(const std::string& video, std::span<const std::string> videos) {
  constexpr size_t kMostFolders = 16;
  std::string name = job::rendition_name(video);
  std::vector<std::vector<std::string>> same_named;
  for (const std::string& other : videos) {
    if (job::rendition_name(other) == name) same_named.push_back(possible_names(other, kMostFolders));
  }
  const std::vector<std::string> own = possible_names(video, kMostFolders);
  for (size_t length = 0; length < own.size(); ++length) {
    std::set<std::string> names;
    for (const std::vector<std::string>& other : same_named) names.insert(other[length]);
    if (names.size() == same_named.size()) return own[length];
  }
  return name;
}

}  // namespace

bool names_rendition(std::string_view pattern) { return pattern.find(kName) != std::string_view::npos; }

std::vector<std::string> rendition_paths(std::string_view flag, const std::string& pattern,
                                         std::span<const std::string> videos) {
  if (videos.size() > 1 && !names_rendition(pattern)) fail_usage(kNameNeeded, flag);
  std::vector<std::string> paths;
  for (const std::string& video : videos) {
    const std::string name = distinct_name(video, videos);
    std::string path = pattern;
    for (size_t at = path.find(kName); at != std::string::npos; at = path.find(kName, at + name.size()))
      path.replace(at, kName.size(), name);
    if (const auto duplicate = std::ranges::find(paths, path); duplicate != paths.end()) {
      fail_usage(kSameOutput, flag, videos[duplicate - paths.begin()], video, path);
    }
    paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace lockstep::options
