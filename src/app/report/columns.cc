#include "app/report/columns.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <ranges>

namespace lockstep::report {
namespace {

const Plan::Steps::PlannedColumn* planned_column(const job::Rendition& rendition, const std::string& score) {
  for (const auto& column : rendition.columns) {
    if (column.names.name == score || column.names.log_name == score) return &column;
  }
  return nullptr;
}

// Returns a word of a log name as a label shows it. Most words are acronyms, and get capitals. The table
// lists the exceptions, with an empty string for a word that tells a reader nothing.
std::string spelt_out(std::string word) {
  static const std::map<std::string, std::string> kWords{{"integer", ""},
                                                         {"VMAF", ""},
                                                         {"feature", ""},
                                                         {"score", ""},
                                                         {"butteraugli", "Butteraugli"},
                                                         {"3norm", "3-norm"},
                                                         {"max", "maximum"},
                                                         {"cvvdp", "ColorVideoVDP"},
                                                         {"speed", "SpEED"},
                                                         {"cb", "Cb"},
                                                         {"cr", "Cr"},
                                                         {"chroma", "chroma"},
                                                         {"temporal", "temporal"},
                                                         {"source", "of the reference"},
                                                         {"full", "beyond the"},
                                                         {"reference", "reference"},
                                                         {"num", "numerator"},
                                                         {"den", "denominator"},
                                                         {"float", "float"},
                                                         {"moment", "moment"},
                                                         {"v2", "v2"}};
  if (const auto found = kWords.find(word); found != kWords.end()) return found->second;
  for (const std::string_view counted : {"scale", "motion"}) {
    if (word.starts_with(counted)) return word == counted ? word : word.insert(counted.size(), " ");
  }
  for (char& letter : word) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return word;
}

std::string label_of_output(const Output& output) {
  std::vector<std::string> words;
  for (const auto part : std::views::split(output.log_name, '_')) {
    if (std::string word = spelt_out({part.begin(), part.end()}); !word.empty())
      words.push_back(std::move(word));
  }
  std::string label = fmt::to_string(fmt::join(words, " "));
  label.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(label.front())));
  return label;
}

std::string label_of_model(const job::Rendition& rendition, const std::string& score) {
  const auto model = std::ranges::find(rendition.model_names, score);
  if (model == rendition.model_names.end()) return score;
  const std::string version = model_version(rendition.model_labels.at(model - rendition.model_names.begin()));
  if (score == "vmaf_estimate") return "VMAF estimate";
  return version == score ? score : fmt::format("{} ({})", score == "vmaf" ? "VMAF" : score, version);
}

}  // namespace

// Any column that no metric writes is a model's.
Better direction_of(const job::Rendition& rendition, const std::string& score) {
  if (const auto* column = planned_column(rendition, score)) return column->better;
  return score.ends_with("_stddev") ? Better::kNeither : Better::kHigher;
}

std::string aggregate_of(const job::Rendition& rendition, const std::string& score) {
  const auto* column = planned_column(rendition, score);
  return column != nullptr ? column->clip_score : "";
}

uint32_t delay_of(const job::Rendition& rendition, const std::string& score) {
  const auto* column = planned_column(rendition, score);
  return column != nullptr ? column->delay : 0;
}

// A log name is that of an output, followed by the options that are not the default.
OutputSource source_of(const job::Rendition& rendition, const std::string& score) {
  OutputSource source;
  if (planned_column(rendition, score) == nullptr) return source;
  for (const Metric* metric : all_metrics()) {
    for (const Output& output : metric->outputs) {
      const bool fits = score == output.log_name || score.starts_with(output.log_name + "_");
      if (fits && (source.output == nullptr || output.log_name.size() > source.output->log_name.size()))
        source = {metric, &output};
    }
  }
  return source;
}

std::string model_version(const std::string& label) {
  const std::filesystem::path path = label;
  return (path.extension() == ".json" ? path.stem() : path.filename()).string();
}

std::string label_of(const job::Rendition& rendition, const std::string& score) {
  const Output* output = source_of(rendition, score).output;
  if (output == nullptr) return label_of_model(rendition, score);
  const std::string label = label_of_output(*output);
  // Options and exact names are shown only where two columns would otherwise read alike.
  const bool is_ambiguous = std::ranges::any_of(rendition.columns, [&](const auto& other) {
    const Output* others = source_of(rendition, other.names.log_name).output;
    return other.names.log_name != score && others != nullptr && label_of_output(*others) == label;
  });
  return is_ambiguous ? fmt::format("{} ({})", label, score) : label;
}

std::vector<std::string> requested_scores(const job::Rendition& rendition,
                                          std::span<const std::string> models) {
  std::vector<std::string> scores(models.begin(), models.end());
  for (const std::string& score : rendition.feature_columns) {
    if (planned_column(rendition, score) != nullptr && std::ranges::count(scores, score) == 0)
      scores.push_back(score);
  }
  return scores;
}

std::vector<std::string> leading_scores(const job::Rendition& rendition,
                                        std::span<const std::string> models) {
  std::vector<std::string> scores;
  std::vector<const Metric*> metrics;
  for (const std::string& score : requested_scores(rendition, models)) {
    const Metric* metric = source_of(rendition, score).metric;
    if (direction_of(rendition, score) == Better::kNeither || std::ranges::count(metrics, metric) > 0)
      continue;
    if (metric != nullptr) metrics.push_back(metric);
    scores.push_back(score);
  }
  return scores;
}

}  // namespace lockstep::report
