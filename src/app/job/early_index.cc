#include "app/job/early_index.h"

#include <exception>

#include "video/read/checkpoint.h"

namespace lockstep::job {

EarlyIndex::EarlyIndex(video::Inputs& inputs) : threads_(inputs.threads() / 2) {
  if (inputs.threads() < 2) return;
  for (const video::Video& video : inputs.videos()) {
    if (!video.info().hardware_obstacle.empty()) continue;
    // Whoever needs the index reads it again if this fails, and meets the error then.
    threads_.run([this, &video](unsigned /*worker*/) {
      const video::Checkpoint checkpoint([this] {
        if (stopping_) throw std::exception();
      });
      video.open_another()->skips_by_seeking();
    });
  }
}

}  // namespace lockstep::job
