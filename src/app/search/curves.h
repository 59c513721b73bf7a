// The encodes that summaries describe, sorted by clip and by group.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/search/request.h"

namespace lockstep::search {

struct ScoredEncode {
  std::string path;
  std::string summary;
  double bitrate = 0;
  std::map<std::string, double> scores;  // of the whole clip

  // What must be alike for scores to compare, such as the model and the number of frames.
  std::map<std::string, std::string> circumstances;

  // The name of its folder, or of its summary's if its path has none.
  std::string folder() const;
};

struct Curves {
  using Groups = std::map<std::string, std::vector<ScoredEncode>>;  // each by rising bitrate

  std::map<std::string, Groups> clips;  // by the reference's path
  std::vector<std::string> scores;      // those that measure quality, the main one first
  std::map<std::string, bool> lower_is_better;
};

// Throws an Error that names the file if one is no summary, or if its scores do not compare with the others'.
Curves read_curves(const Request& request, const FrontEnd& front_end, const WarningSink& warn);

}  // namespace lockstep::search
