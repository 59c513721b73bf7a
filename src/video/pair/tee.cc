#include "video/pair/tee.h"

#include <algorithm>
#include <deque>

#include "video/read/reading.h"

namespace lockstep::video {
namespace {

struct Trunk {
  void trim() {
    while (!log.empty() &&
           std::ranges::all_of(cursors, [&](const uint64_t* cursor) { return *cursor > first; })) {
      log.pop_front();
      ++first;
    }
  }

  std::unique_ptr<Source> source;
  // This combines what all the branches have asked for.
  std::optional<Destination> destination;
  size_t started = 0;
  std::deque<Reading> log;
  // This is the number of the oldest entry in the log.
  uint64_t first = 0;
  std::vector<const uint64_t*> cursors;
};

class Branch final : public Source {
 public:
  explicit Branch(std::shared_ptr<Trunk> trunk) : trunk_(std::move(trunk)) {
    trunk_->cursors.push_back(&cursor_);
  }
  ~Branch() override { std::erase(trunk_->cursors, &cursor_); }
  Branch(const Branch&) = delete;
  Branch& operator=(const Branch&) = delete;

  const SourceInfo& info() const override { return trunk_->source->info(); }

  void start(const Destination& destination) override {
    Destination& shared =
        trunk_->destination ? *trunk_->destination : trunk_->destination.emplace(destination);
    shared.chroma |= destination.chroma;
    if (!destination.device) shared.device = nullptr;
    if (++trunk_->started == trunk_->cursors.size()) trunk_->source->start(shared);
  }

  void prefetch() override {
    if (leads()) trunk_->source->prefetch();
  }

  std::optional<Frame> next(const WarningSink& report) override {
    if (leads()) trunk_->log.push_back(Reading::next(*trunk_->source));
    return take(report).frame;
  }

  uint64_t skip(uint64_t count, const WarningSink& report) override {
    if (leads()) trunk_->log.push_back(Reading::skip(*trunk_->source, count));
    return take(report).skipped;
  }

 private:
  bool leads() const { return cursor_ == trunk_->first + trunk_->log.size(); }

  Reading take(const WarningSink& report) {
    Reading reading = trunk_->log[cursor_++ - trunk_->first];
    trunk_->trim();
    reading.replay(report);
    return reading;
  }

  std::shared_ptr<Trunk> trunk_;
  uint64_t cursor_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<Source>> tee(std::unique_ptr<Source> source, size_t branches) {
  std::vector<std::unique_ptr<Source>> sources;
  if (branches == 1) {
    sources.push_back(std::move(source));
    return sources;
  }
  const auto trunk = std::make_shared<Trunk>();
  trunk->source = std::move(source);
  while (sources.size() < branches) sources.push_back(std::make_unique<Branch>(trunk));
  return sources;
}

}  // namespace lockstep::video
