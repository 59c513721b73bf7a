// Reads the encodes that summaries describe, and sorts them by clip and by group.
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
  // Each score is that of the whole clip.
  std::map<std::string, double> scores;

  // These facts, such as the model and the number of frames, must be equal for two encodes' scores to be
  // comparable.
  std::map<std::string, std::string> circumstances;

  // Returns the name of the encode's folder, or of the summary's folder if the encode's path has none.
  std::string folder() const;
};

struct Curves {
  // Each group's encodes are sorted by rising bitrate.
  using Groups = std::map<std::string, std::vector<ScoredEncode>>;

  // The key is the reference's path.
  std::map<std::string, Groups> clips;
  // These are the scores that measure quality, starting with the main one.
  std::vector<std::string> scores;
  std::map<std::string, bool> lower_is_better;
};

// Throws an Error that names the file if one is not a summary, or if its scores are not comparable with the
// others'.
Curves read_curves(const Request& request, const FrontEnd& front_end, const WarningSink& warn);

}  // namespace lockstep::search
