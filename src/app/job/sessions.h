// Decides how many sessions read a job's videos in parallel.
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
  // This many groups of renditions share the units.
  size_t groups = 1;
  // These are the renditions of the one group that is being planned.
  std::vector<const video::VideoPair*> pairs;
};

// Returns no sessions if the videos cannot be read in segments. `plan` must be for the first unit.
std::vector<video::SessionPlan> plan_sessions(std::span<const Unit> units, const LadderPlan& plan,
                                              const SessionRequest& request);

// Returns a text such as "cuda 0 with its decoders".
std::string describe(const video::SessionPlan& session);

}  // namespace lockstep::job
