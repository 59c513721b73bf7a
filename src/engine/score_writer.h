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

  // Says which video of a ladder is written, where each video has its own writer.
  struct Place {
    int video;
    int videos;
  };
  ScoreWriter(const Plan::Steps& steps, ScoreTable& table, Place place) : steps_(steps) {
    add_video(table, place);
  }

  // This tag selects a writer for previews of one video's scores. It runs no summaries, since those may write
  // files.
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
    // Key::column indexes this list.
    std::vector<Column*> columns;
    std::vector<std::unique_ptr<Summary>> summaries;
    bool ended = false;
  };

  Video& add_columns(ScoreTable& table);
  void add_video(ScoreTable& table, Place place);

  // Runs the formulas for the frame that is `age` frames older than the newest, if there is one.
  void run(const Plan::Steps::Formulas& formulas, int age, int video);

  const Plan::Steps& steps_;
  std::vector<Video> videos_;
  // The newest frame comes first.
  std::deque<FrameSums> recent_;
};

}  // namespace lockstep
