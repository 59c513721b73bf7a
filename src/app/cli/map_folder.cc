#include "app/cli/map_folder.h"

#include <filesystem>

#include "app/options/messages.h"
#include "app/options/rendition_paths.h"
#include "app/report/map_pictures.h"
#include "core/fail.h"
#include "core/os/output_file.h"

namespace lockstep::cli {
namespace {

constexpr Message kNoFolder{Severity::kError, "no_map_folder",
                            R"(--maps cannot make the folder "{path}": {reason}; give another)"};
constexpr Message kMapsLacking{Severity::kWarning, "maps_lacking",
                               "--maps has no pictures of {count} of its frames, since a video came through "
                               "a pipe, or has moved or changed. "
                               "Score the files, or name the frames with --show"};

}  // namespace

MapFolder::MapFolder(const std::string& folder, std::span<const std::string> videos,
                     std::span<const std::string> files_read)
    : stems_(options::rendition_paths("--maps", (std::filesystem::path(folder) / "{name}").string(), videos)),
      files_read_(files_read.begin(), files_read.end()) {
  for (const std::string& stem : stems_) {
    const std::filesystem::path parent = std::filesystem::path(stem).parent_path();
    std::error_code error;
    std::filesystem::create_directories(parent, error);
    if (error) fail(kNoFolder, parent.string(), error.message());
    // Opening a file now finds an unwritable folder before any time is spent on scoring.
    const OutputFile trial(stem + ".png", "heat map");
  }
}

void MapFolder::write(const report::Results& results, const report::Footage& footage,
                      const WarningSink& warn) const {
  const auto write_file = [&](const video::PairChoice& pair, std::string_view kind, const std::string& png) {
    const std::string path = fmt::format("{}_{:06}_{}.png", stems_.at(pair.rendition), pair.frame, kind);
    const OutputFile file(path, "heat map");
    for (const std::string& input : files_read_) {
      if (file.overwrites(input)) fail(options::kOverwritesInput, "heat map", path, input);
    }
    file.write(png);
  };
  if (const size_t lacking = report::draw_map_pictures(results, footage, write_file); lacking > 0)
    warn(diagnose(kMapsLacking, lacking));
}

}  // namespace lockstep::cli
