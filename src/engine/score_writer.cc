#include "engine/score_writer.h"

namespace lockstep {

class ScoreWriter::View final : public FrameScores {
 public:
  View(const ScoreWriter& writer, int video, int age) : writer_(writer), video_(video), age_(age) {}

  uint32_t index() const override { return writer_.recent_[age_].index; }

  void set(Key key, double value) override {
    if (key.column >= 0) writer_.videos_[video_].columns[key.column]->set(index(), value);
  }

 private:
  const std::byte* raw_sums(int pass, int variant, int offset) const override {
    const int age = age_ - offset;
    if (pass < 0 || age < 0 || age >= std::ssize(writer_.recent_)) return nullptr;
    const FrameSums& frame = writer_.recent_[age];
    const Plan::Steps::Measurement& measurement = writer_.steps_.measurements[pass];
    if (!writer_.steps_.runs(measurement, frame.index)) return nullptr;
    return reinterpret_cast<const std::byte*>(frame.words.data()) + measurement.offset +
           measurement.pass->sums_offset(video_, variant);
  }

  const ScoreWriter& writer_;
  int video_;
  int age_;
};

std::vector<ScoreTable*> addresses(std::span<ScoreTable> tables) {
  std::vector<ScoreTable*> result;
  for (ScoreTable& table : tables) result.push_back(&table);
  return result;
}

ScoreWriter::ScoreWriter(const Plan::Steps& steps, std::span<ScoreTable* const> tables) : steps_(steps) {
  for (ScoreTable* table : tables) add_video(*table, {static_cast<int>(videos_.size()), steps.distorted});
}

ScoreWriter::Video& ScoreWriter::add_columns(ScoreTable& table) {
  Video& video = videos_.emplace_back(Video{&table, std::vector<Column*>(steps_.columns.size())});
  for (const Written written : {Written::kFirstFrame, Written::kSecondFrame, Written::kAtFlush}) {
    for (size_t i = 0; i < steps_.columns.size(); ++i) {
      const Plan::Steps::PlannedColumn& planned = steps_.columns[i];
      if (planned.written != written) continue;
      video.columns[i] = &table.column(planned.names.name, planned.names.log_name);
      if (!planned.conditions.empty()) table.set_conditions(planned.names.log_name, planned.conditions);
    }
  }
  return video;
}

void ScoreWriter::add_video(ScoreTable& table, Place place) {
  Video& video = add_columns(table);
  for (const auto& make : steps_.summaries) video.summaries.push_back(make(place.video, place.videos));
}

void ScoreWriter::add(FrameSums frame) {
  recent_.push_front(std::move(frame));
  if (recent_.size() > 2 * FrameScores::kMaxReach + 1) recent_.pop_back();
  for (int video = 0; video < std::ssize(videos_); ++video) {
    if (videos_[video].ended) continue;
    for (const auto& formulas : steps_.formulas) run(formulas, formulas.lookahead, video);
    for (const auto& summary : videos_[video].summaries) summary->add(View(*this, video, /*age=*/0));
  }
}

void ScoreWriter::end_video(int video) {
  if (std::exchange(videos_[video].ended, true) || recent_.empty()) return;
  for (const auto& formulas : steps_.formulas) {
    for (int age = formulas.lookahead - 1; age >= 0; --age) run(formulas, age, video);
  }
  for (const auto& summary : videos_[video].summaries) summary->finish(*videos_[video].table);
}

void ScoreWriter::flush() {
  for (int video = 0; video < std::ssize(videos_); ++video) end_video(video);
}

void ScoreWriter::run(const Plan::Steps::Formulas& formulas, int age, int video) {
  if (age >= std::ssize(recent_) || !(formulas.every_frame || steps_.keeps(recent_[age].index))) return;
  View view(*this, video, age);
  formulas.run(view);
}

}  // namespace lockstep
