#include "app/options/score_log.h"

namespace lockstep::options {

void write_score_log(const LogFile& log, const report::Results& results, const job::Rendition& rendition,
                     LogFormat format, const Precision& precision) {
  const LogSettings settings{.format = format,
                             .precision = precision,
                             .width = rendition.format.width,
                             .height = rendition.format.height,
                             .fps = rendition.frames / results.seconds,
                             .pooled = results.range(rendition)};
  log.write([&](std::FILE* file) { write_log(file, rendition.table, settings); });
}

}  // namespace lockstep::options
