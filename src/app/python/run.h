// The scores of a finished run, for as long as Python keeps them. It holds no open file and no device.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/chunk/merge.h"
#include "app/job/job.h"
#include "app/report/html.h"

namespace lockstep::python {

class Run {
 public:
  // Of a job that has run.
  Run(const job::Job& job, double seconds);
  explicit Run(std::vector<chunk::Part> parts);

  report::Results results() const { return results_of(renditions_); }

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

  video::SourceInfo reference_;
  std::vector<job::Rendition> renditions_;
  unsigned subsample_ = 1;
  double seconds_ = 0;
  std::vector<std::string> protected_;
  report::FrameFetcher fetch_ = [](const auto&... /*ignored*/) {};
};

}  // namespace lockstep::python
