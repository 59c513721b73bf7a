// Reads what earlier runs have left: a baseline, summaries to compare, a cached probe or a snapshot. It also
// tries patterns that group the summaries.
#include "app/chunk/digests.h"
#include "app/chunk/snapshot.h"
#include "app/report/baseline.h"
#include "app/search/cache.h"
#include "app/search/group_pattern.h"
#include "app/search/request.h"
#include "fuzz/fuzzer.h"
#include "fuzz/scratch.h"

namespace lockstep::fuzz {
namespace {

// Every build has this model, unlike the default one.
constexpr std::string_view kBuiltInModel = "vmaf_estimate";

job::Rendition rendition_named(const std::string& name) {
  static const Model model = Model::from_version(kBuiltInModel);
  job::Rendition rendition;
  rendition.name = name;
  rendition.video.path = name + ".y4m";
  rendition.columns.push_back({.names = {"vmaf", "vmaf"}});
  rendition.models.push_back(model);
  rendition.model_labels.emplace_back(kBuiltInModel);
  return rendition;
}

void try_baseline(std::string_view bytes) {
  static const std::vector renditions{rendition_named("a"), rendition_named("b")};
  const report::Baseline baseline(write_file("summary.json", bytes), /*subsample=*/1);
  for (const size_t count : {1, 2}) {
    const auto scored = std::span(renditions).first(count);
    baseline.warn_of_absent(scored, ignore_warning);
    baseline.value_for(scored, count - 1, {.score = "vmaf", .statistic = "mean"});
  }
}

void try_comparison(const std::string& group, std::string_view bytes) {
  const search::Request request{
      .summaries = {write_file("summary.json", bytes)}, .anchor = "a", .group = group};
  search::compare_summaries(request, {.hooks = {.report = ignore_warning}});
}

void try_pattern(std::string_view bytes) {
  const search::GroupPattern pattern{std::string(bytes)};
  for (const char* path : {"", "out/größer/x264_slow_23.mp4", "\xff/a"}) pattern.find_in(path);
}

// The input lacks the checksum, which no mutation would get past.
void try_cache(std::string_view bytes) {
  write_file(chunk::digest_of("key"), chunk::digest_of(bytes) + std::string(bytes));
  search::Cache(".", ignore_warning).find("key");
}

}  // namespace

void try_input(std::string_view bytes) {
  const InScratchFolder scratch;
  switch (take_byte(bytes)) {
    case 'b': return try_baseline(bytes);
    case 'c': return try_comparison("codec", bytes);
    case 'f': return try_comparison("folder", bytes);
    case 'p': return try_comparison("(.*)/", bytes);
    case 'g': return try_pattern(bytes);
    case 'k': return try_cache(bytes);
    case 's': chunk::encode(chunk::decode_snapshot(bytes)); return;
    default: return;
  }
}

}  // namespace lockstep::fuzz
