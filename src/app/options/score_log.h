// Writes the log of one rendition's scores.
#pragma once

#include "app/options/log_file.h"
#include "app/report/results.h"

namespace lockstep::options {

void write_score_log(const LogFile& log, const report::Results& results, const job::Rendition& rendition,
                     LogFormat format, const Precision& precision);

}  // namespace lockstep::options
