// How the system shares the cores among threads.
#pragma once

namespace lockstep {

// Makes the calling thread, and those that it starts, give way to all others. Where the system has one
// priority for a whole process, it does nothing.
void give_way_to_other_threads();

}  // namespace lockstep
