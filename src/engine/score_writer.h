// Turns the sums of frames, given in order, into scores.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "engine/steps.h"
#include "lockstep/score_table.h"

namespace lockstep {

struct FrameSums {
  uint32_t index;
  std::vector<uint64_t> words;
};

std::vector<ScoreTable*> addresses(std::span<ScoreTable> tables);

class ScoreWriter {
 public:
  ScoreWriter(const Plan::Steps& steps, std::span<ScoreTable* const> tables);
  ScoreWriter(const Plan::Steps& steps, std::span<ScoreTable> tables)
      : ScoreWriter(steps, addresses(tables)) {}

  // For one video of a ladder whose videos are written one by one.
  struct Place {
    int video;
    int videos;
  };
  ScoreWriter(const Plan::Steps& steps, ScoreTable& table, Place place) : steps_(steps) {
    add_video(table, place);
  }

  // For a preview of one video's scores. It makes no summaries, which may write files.
  struct FramesOnly {};
  ScoreWriter(const Plan::Steps& steps, ScoreTable& table, FramesOnly /*tag*/) : steps_(steps) {
    add_columns(table);
  }

  void add(FrameSums frame);
  void end_video(int video);
  void flush();

 private:
  class View;
  struct Video {
    ScoreTable* table;
    std::vector<Column*> columns;  // by Key
    std::vector<std::unique_ptr<Summary>> summaries;
    bool ended = false;
  };

  Video& add_columns(ScoreTable& table);
  void add_video(ScoreTable& table, Place place);

  // For the frame that is `age` frames older than the newest, if there is one.
  void run(const Plan::Steps::Formulas& formulas, int age, int video);

  const Plan::Steps& steps_;
  std::vector<Video> videos_;
  std::deque<FrameSums> recent_;  // newest first
};

}  // namespace lockstep
