// Reads the pairs of all renditions side by side, and the reference once.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "video/pair/inputs.h"

namespace lockstep::video {

class Pairer;

// Renditions that pair alike.
struct Group {
  std::vector<size_t> renditions;
  Destination destination;
};

// One frame of a group, or its end.
struct Pairs {
  size_t group = 0;
  uint32_t index = 0;              // from 0, whatever was skipped
  Picture reference;               // empty at the end
  std::vector<Picture> distorted;  // by member; empty for one that has ended
};

enum class Access { kSequential, kScattered };

class PairReader {
 public:
  // What is known of a rendition after its latest pair.
  struct Progress {
    std::optional<double> time;  // seconds since its first frame
    std::optional<double> bitrate;
  };

  // Takes the sources of the inputs, which must outlive it. With fewer than two threads it starts none.
  PairReader(Inputs& inputs, std::vector<Group> groups, uint32_t first_pair = 0,
             Access access = Access::kSequential);
  ~PairReader();
  PairReader(const PairReader&) = delete;
  PairReader& operator=(const PairReader&) = delete;

  // Null once every group has ended. Throws if a frame is damaged, or if videos do not belong together.
  std::optional<Pairs> next();

  // Passes over the pairs before this one. With scattered access it seeks, where that is exact.
  void advance_to(uint32_t index);

  const Progress& progress(size_t rendition) const { return progress_.at(rendition); }

 private:
  std::unique_ptr<Source> prepare(std::unique_ptr<Source> source, const Recipe& recipe, bool shared) const;
  std::unique_ptr<Source> overlap(std::unique_ptr<Source> source, bool converted, bool shared) const;
  bool one_reference_recipe() const;
  std::vector<std::unique_ptr<Source>> branch_reference();
  void skip_leading_frames();
  std::optional<size_t> hindmost_group();
  std::optional<Pairs> step(size_t group);

  Inputs& inputs_;
  std::vector<Group> groups_;
  std::vector<uint32_t> next_index_;              // by group
  std::vector<std::unique_ptr<Pairer>> pairers_;  // by rendition; null once it has ended
  std::vector<Progress> progress_;
  unsigned threads_;
  bool decodes_on_device_ = false;
  bool can_jump_ = false;
  uint32_t first_wanted_ = 0;
};

}  // namespace lockstep::video
