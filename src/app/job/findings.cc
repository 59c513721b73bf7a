#include "app/job/findings.h"

#include <algorithm>
#include <map>

#include "video/match/defects.h"
#include "video/match/messages.h"

namespace lockstep::job {
namespace {

video::FrameSpan all_scored_frames(const Rendition& rendition, video::Side side) {
  const video::FrameMap& map = rendition.match.frames;
  const uint64_t first = frame_of(map.at(0).value(), side);
  video::FrameSpan span{first, frame_of(map.at(map.size() - 1).value(), side) + 1 - first};
  const std::vector<double>& times = rendition.times;
  if (side == video::Side::kDistorted && times.size() > 1) {
    span.start = times.front();
    span.end = 2 * times.back() - times[times.size() - 2];
  }
  return span;
}

}  // namespace

void gather_findings(Rendition& rendition, const WarningSink& report) {
  constexpr int kMostTold = 5;
  const video::FrameMap& map = rendition.match.frames;
  if (map.size() == 0) return;
  std::vector<video::Finding>& findings = rendition.findings = rendition.match.findings;
  for (video::Finding& finding : findings) {
    if (finding.span.frames == 0) finding.span = all_scored_frames(rendition, finding.side);
  }
  const auto marks = std::span(rendition.marks).first(std::min<size_t>(rendition.marks.size(), map.size()));
  std::ranges::move(video::find_defects(marks, map, rendition.times, rendition.video.path),
                    std::back_inserter(findings));

  std::map<std::string, int> counts;
  for (const video::Finding& finding : findings) {
    if (++counts[finding.diagnostic.code] <= kMostTold) report(finding.diagnostic);
  }
  for (const auto& [code, count] : counts) {
    if (count > kMostTold)
      report(diagnose(video::kMoreFindings, rendition.video.path, count - kMostTold, code));
  }
}

}  // namespace lockstep::job
