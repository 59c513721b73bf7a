// Writes heat maps into the folder that --maps names.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/report/footage.h"
#include "lockstep/error.h"

namespace lockstep::cli {

class MapFolder {
 public:
  // Makes the folder. Throws if it cannot be written, or if two videos would give their files the same names.
  MapFolder(const std::string& folder, std::span<const std::string> videos,
            std::span<const std::string> files_read);

  void write(const report::Results& results, const report::Footage& footage, const WarningSink& warn) const;

 private:
  std::vector<std::string> stems_;  // The paths of a rendition's files all start with its stem.
  std::vector<std::string> files_read_;
};

}  // namespace lockstep::cli
