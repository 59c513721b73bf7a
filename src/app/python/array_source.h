// Reads a whole video from arrays that outlive the job.
#pragma once

#include "app/python/exported.h"
#include "app/python/sample_check.h"
#include "video/read/video.h"

namespace lockstep::python {

// The frames are read in place, and in any order. Both arguments must outlive the job.
video::Video video_of(const Exported& frames, SampleCheck& check);

}  // namespace lockstep::python
