// Completes the list of what was found about a rendition, once its frames are scored.
#pragma once

#include "app/job/rendition.h"

namespace lockstep::job {

// Fills `rendition.findings` from the match and the marks, and reports the first few of each kind.
void gather_findings(Rendition& rendition, const WarningSink& report);

}  // namespace lockstep::job
