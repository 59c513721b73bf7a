// Decides in how many sessions at once a job's videos are read.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/job/units.h"
#include "engine/ladder_plan.h"
#include "video/pair/session.h"
#include "video/pair/video_pair.h"

namespace lockstep::job {

struct SessionRequest {
  const Settings& settings;
  unsigned threads = 1;
  size_t groups = 1;                           // That share the units.
  std::vector<const video::VideoPair*> pairs;  // Those of one group.
};

// Empty if the videos cannot be read in segments. The plan is for the first unit.
std::vector<video::SessionPlan> plan_sessions(std::span<const Unit> units, const LadderPlan& plan,
                                              const SessionRequest& request);

// Such as "cuda 0 with its decoders".
std::string describe(const video::SessionPlan& session);

}  // namespace lockstep::job
