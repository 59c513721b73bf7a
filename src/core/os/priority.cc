#include "core/os/priority.h"

#include <sys/resource.h>

namespace lockstep {

void give_way_to_other_threads() {
#ifdef __linux__
  // On Linux this concerns the calling thread alone. A failure only costs speed.
  constexpr int kNicest = 19;
  ::setpriority(PRIO_PROCESS, 0, kNicest);
#endif
}

}  // namespace lockstep
