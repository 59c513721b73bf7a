#include "app/search/curves.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "app/report/read_summary.h"
#include "app/search/document.h"
#include "app/search/group_pattern.h"
#include "app/search/messages.h"
#include "core/fail.h"
#include "core/os/paths.h"
#include "metrics/metric.h"
#include "video/read/checkpoint.h"

namespace lockstep::search {
namespace {

namespace fs = std::filesystem;

// A model's features, such as VIF at one scale, are excluded, since they need not rise with the bitrate.
bool measures_quality(const std::string& score) {
  const auto has = [&](const char* part) { return score.find(part) != std::string::npos; };
  const bool is_a_term =
      score.find("ssim_") != std::string::npos && !score.ends_with("_cb") && !score.ends_with("_cr");
  return !is_a_term && std::ranges::any_of(std::array{"psnr", "ssim", "ciede", "butteraugli", "cvvdp"}, has);
}

// The direction is looked up among the metrics, since summaries of version 0.1 do not state it.
bool is_better_lower(const std::string& score) {
  for (const Metric* metric : all_metrics()) {
    for (const Output& output : metric->outputs) {
      if (score.starts_with(output.log_name) && output.better == Better::kLower) return true;
    }
  }
  return false;
}

// Resolves the reference's path, since runs in several folders may call one clip by two paths, or two clips
// by the same path.
std::string clip_identity(const std::string& reference, const std::string& summary) {
  std::error_code missing;
  for (const fs::path& place : {fs::path(summary).parent_path() / reference, fs::path(reference)}) {
    if (fs::exists(place, missing)) return os::real_path(place.string()).value_or(place).string();
  }
  return fs::path(reference).lexically_normal().string();
}

// In a ladder's summary, the points of the convex hull count as the encodes.
Json renditions_of(const Json& summary) {
  if (!summary.contains("ladder")) return summary.at("renditions");
  const Json& ladder = summary["ladder"];
  Json all = Json::array();
  for (const Json& point : ladder.at("hull")) {
    Json& rendition =
        all.emplace_back(Json{{"path", fmt::format("{} {}p {}", ladder.at("encoder").get<std::string>(),
                                                   point.at("height").dump(), point.at("value").dump())},
                              {"codec", ladder.at("codec")},
                              {"bitrate", point.at("bitrate")}});
    for (const auto& [name, value] : point.at("scores").items()) rendition["scores"][name]["mean"] = value;
  }
  return all;
}

// Drops a model file's folder and extension, since it may lie elsewhere on another machine, and equals the
// built-in version of the same name.
std::string model_name(const std::string& source) {
  const fs::path file = fs::path(source).filename();
  return (file.extension() == ".json" ? file.stem() : file).string();
}

class SummaryReader {
 public:
  SummaryReader(std::string grouping, WarningSink warn)
      : grouping_(std::move(grouping)), warn_(std::move(warn)) {}

  void read(const std::string& given) {
    const std::string path = summaries_file(given);
    std::error_code ignored;
    if (path != given && !fs::exists(path, ignored)) fail(kNotABatch, path);
    // A batch keeps the summaries of all its pairs in one file, so the limit is generous.
    constexpr size_t kMostMebibytes = 2048;
    const Json json = report::read_summary(path, kMostMebibytes);
    try {
      json.contains("batch") ? add_batch(json["batch"], path) : add(json, path);
    } catch (const Json::exception&) {
      fail(report::kNotASummary, path, "it lacks a summary's members");
    }
  }

  Curves curves;

 private:
  // Holds the value of a circumstance, and the path of the encode that has it.
  struct Statement {
    std::string value;
    std::string path;
  };

  void add_batch(const Json& pairs, const std::string& path) {
    const auto failed = [](const Json& pair) { return pair.contains("error"); };
    if (const auto first = std::find_if(pairs.begin(), pairs.end(), failed); first != pairs.end()) {
      const std::string video = first->at("distorted");
      const std::string reason = first->at("error");
      const auto count = static_cast<size_t>(std::count_if(first, pairs.end(), failed));
      if (count == pairs.size()) fail(kNothingScored, path, video, reason);
      warn_(diagnose(kPairsLeftOut, count, pairs.size(), path, video, reason));
    }
    for (const Json& pair : pairs) {
      video::Checkpoint::pass();
      if (!failed(pair)) add(pair, path);
    }
  }

  void add(const Json& summary, const std::string& path) {
    if (summary.contains("search") || summary.contains("bd_rate"))
      fail(report::kNotASummary, path, "it is the answer of a search or a comparison");
    const std::string reference = summary.at("reference").at("path");
    // A clip is named by the first path that it was given, unless another clip already has that name.
    const std::string identity = clip_identity(reference, path);
    const std::string& clip =
        names_.try_emplace(identity, curves.clips.contains(reference) ? identity : reference).first->second;
    std::map<std::string, std::string> circumstances;
    for (const Json& model : summary.at("models")) {
      const std::string name = model.at("name");
      add_score(name);
      circumstances["the model behind " + name] = model_name(model.at("source"));
      if (model.contains("id")) circumstances["the model's file or settings behind " + name] = model["id"];
    }
    circumstances["--subsample"] = summary.value("subsample", Json(1)).dump();
    const Json columns = summary.value("columns", Json::object());
    for (const Json& rendition : renditions_of(summary)) {
      ScoredEncode encode{.path = rendition.at("path"), .summary = path, .circumstances = circumstances};
      if (!(rendition.at("bitrate") > 0)) fail(kNoBitrate, encode.path, path);
      encode.bitrate = rendition["bitrate"];
      for (const auto& [name, statistics] : rendition.at("scores").items()) {
        const Json& value = statistics.at(statistics.contains("clip") ? "clip" : "mean");
        encode.scores[name] = value.is_null() ? NAN : value.get<double>();
        curves.lower_is_better[name] = is_better_lower(name);
        if (measures_quality(name) || summary.contains("ladder")) add_score(name);
      }
      add_circumstances(rendition, encode);
      std::vector<ScoredEncode>& group = curves.clips[clip][group_of(encode, rendition.at("codec"), columns)];
      // Duplicates are dropped, since a summary may be named twice, or several may contain the anchor's
      // encodes.
      const auto is_same = [&](const ScoredEncode& other) {
        return other.path == encode.path && other.bitrate == encode.bitrate && other.scores == encode.scores;
      };
      if (std::ranges::none_of(group, is_same))
        group.insert(std::ranges::upper_bound(group, encode.bitrate, {}, &ScoredEncode::bitrate), encode);
      check_alike(encode, stated_[clip]);
    }
    if (summary.contains("ladder"))
      std::erase_if(curves.scores,
                    [&](const std::string& score) { return !curves.lower_is_better.contains(score); });
  }

  static void add_circumstances(const Json& rendition, ScoredEncode& encode) {
    if (rendition.contains("scored_format")) {
      const Json& format = rendition["scored_format"];
      encode.circumstances["the size at which they were scored"] =
          format.at("width").dump() + "x" + format.at("height").dump();
    }
    if (rendition.contains("frames"))
      encode.circumstances["their number of frames"] = rendition["frames"].dump();
    const Json conditions = rendition.value("conditions", Json::object());
    for (const auto& [score, value] : encode.scores) {
      encode.circumstances["the conditions of " + score] = conditions.value(score, "");
      // The summaries of 0.1.0 and of ladders do not list the settings.
      if (rendition.contains("settings"))
        encode.circumstances["the options of " + score] = rendition["settings"].value(score, "the defaults");
    }
  }

  // Not every summary states every circumstance, so each is checked against the first encode that states it.
  static void check_alike(const ScoredEncode& encode, std::map<std::string, Statement>& stated) {
    for (const auto& [what, value] : encode.circumstances) {
      const Statement& first = stated.try_emplace(what, Statement{value, encode.path}).first->second;
      if (first.value != value)
        fail(kScoresDiffer, first.path, encode.path, fmt::format("{} ({} and {})", what, first.value, value));
    }
  }

  void add_score(const std::string& name) {
    if (std::ranges::count(curves.scores, name) == 0) curves.scores.push_back(name);
  }

  std::string group_of(const ScoredEncode& encode, const std::string& codec, const Json& columns) {
    if (columns.contains(grouping_)) {
      std::string cell = columns[grouping_];
      if (cell.empty()) fail(kEmptyGroupCell, encode.path, grouping_);
      return cell;
    }
    if (grouping_ == "codec") return codec;
    if (grouping_ == "folder") return encode.folder();
    // A pattern's time may grow with the square of the path's length.
    constexpr size_t kLongestPath = 4096;
    if (encode.path.size() > kLongestPath)
      fail(report::kNotASummary, encode.summary, "a path in it is too long");
    // The pattern is compiled only now, since a column's name need not be a valid regular expression.
    const GroupPattern& pattern = pattern_ ? *pattern_ : pattern_.emplace(grouping_);
    for (const std::string& path : {encode.path, encode.summary}) {
      if (const std::optional<std::string> group = pattern.find_in(path)) return *group;
    }
    if (columns.empty()) fail(kNotInGroup, encode.path, encode.summary);
    std::vector<std::string> names;
    for (const auto& [name, cell] : columns.items()) names.push_back(name);
    fail(kNoSuchColumn, grouping_, encode.summary, encode.path, fmt::to_string(fmt::join(names, ", ")));
  }

  std::string grouping_;
  WarningSink warn_;
  std::optional<GroupPattern> pattern_;
  // This maps each clip's identity to its name.
  std::map<std::string, std::string> names_;
  // The outer key is the clip, and the inner key is the circumstance.
  std::map<std::string, std::map<std::string, Statement>> stated_;
};

}  // namespace

// The summary may have been written on Windows.
std::string ScoredEncode::folder() const {
  std::string portable = path;
  std::ranges::replace(portable, '\\', '/');
  const fs::path own = fs::path(portable).lexically_normal().parent_path().filename();
  return (own.empty() ? fs::absolute(summary).lexically_normal().parent_path().filename() : own).string();
}

std::string summaries_file(const std::string& path) {
  constexpr std::string_view kOfBatch = "summaries.json";
  std::error_code ignored;
  fs::path place(path);
  if (fs::is_directory(place, ignored)) return (place / kOfBatch).string();
  return place.filename() == "pooled.parquet" ? place.replace_filename(kOfBatch).string() : path;
}

Curves read_curves(const Request& request, const FrontEnd& front_end, const WarningSink& warn) {
  SummaryReader reader(request.group, warn);
  for (size_t done = 0; const std::string& path : request.summaries) {
    video::Checkpoint::pass();
    reader.read(path);
    front_end.on_progress("reading summaries", ++done, request.summaries.size());
  }
  return std::move(reader.curves);
}

}  // namespace lockstep::search
