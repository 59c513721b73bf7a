// Holds the scores of a finished run, for as long as Python keeps them. It holds no open file and no device.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/chunk/merge.h"
#include "app/chunk/snapshot.h"
#include "app/report/results.h"
#include "lockstep/report.h"

namespace lockstep::python {

class Run {
 public:
  // The job must have finished.
  Run(const job::Job& job, double seconds);
  explicit Run(std::vector<chunk::Part> parts);

  // Restores a run from the result of encode(). A report reads the videos again through `decoder_module`.
  Run(std::string_view encoded, std::string decoder_module);
  std::string encode() const { return chunk::encode(snapshot_); }

  report::Results results() const { return results_of(snapshot_.renditions); }

  // Adds to the files that no output may overwrite.
  void protect(std::span<const std::string> paths);

  std::string summary(std::span<const size_t> renditions) const;
  void write_log(const std::string& path, size_t rendition, LogFormat format,
                 const Precision& precision) const;
  void write_summary(const std::string& path, std::span<const size_t> renditions) const;
  void write_report(const std::string& path, std::span<const size_t> renditions) const;

 private:
  report::Results results_of(std::span<const job::Rendition> renditions) const;
  std::vector<job::Rendition> choose(std::span<const size_t> indices) const;
  void keep(std::span<const job::Rendition> renditions);

  chunk::Snapshot snapshot_;
};

}  // namespace lockstep::python
