// The log of one rendition's scores.
#pragma once

#include "frontend/log_file.h"
#include "results/results.h"

namespace lockstep::frontend {

void write_score_log(const LogFile& log, const results::Results& results, const job::Rendition& rendition,
                     LogFormat format, const Precision& precision);

}  // namespace lockstep::frontend
