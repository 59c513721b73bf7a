// The four logs, byte for byte as libvmaf writes them, but for the empty cells of CSV.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

#include "core/arithmetic.h"
#include "core/fail.h"
#include "lockstep/report.h"
#include "logs/names.h"

namespace lockstep {
namespace {

constexpr std::array<std::pair<std::string_view, Pooling>, 4> kPoolings{
    {{"min", &Statistics::min},
     {"max", &Statistics::max},
     {"mean", &Statistics::mean},
     {"harmonic_mean", &Statistics::harmonic_mean}}};

struct Cell {
  // The label is already escaped.
  std::string_view label;
  double value;
};

Statistics pool_present(const Column& column, const FrameRange& range) {
  Column packed("", "");
  uint32_t count = 0;
  for (auto frame = column.next(range.first); frame && *frame <= range.last;
       frame = column.next(*frame + uint64_t{1})) {
    if (*frame % range.step() == 0) packed.set(count++, *column.get(*frame));
  }
  return pool(packed, {0, count - 1});
}

class LogWriter {
 public:
  LogWriter(std::FILE* file, const ScoreTable& table, const LogSettings& settings)
      : file_(file), table_(table), settings_(settings) {
    for (const Column& column : table.columns()) {
      if (!column.empty()) columns_.push_back(&column);
    }
  }

  void write() {
    switch (settings_.format) {
      case LogFormat::kXml: write_xml(); break;
      case LogFormat::kJson: write_json(); break;
      case LogFormat::kCsv: write_csv(); break;
      case LogFormat::kSub: write_sub(); break;
    }
    drain();
    check(std::fflush(file_) == 0);
  }

 private:
  static constexpr size_t kBufferBytes = size_t{1} << 16;

  static void check(bool succeeded) {
    if (succeeded) return;
    const int cause = errno != 0 ? errno : EIO;
    fail(static_cast<std::errc>(cause), "cannot write the log: {}", std::generic_category().message(cause));
  }

  void drain() {
    check(std::fwrite(text_.data(), 1, text_.size(), file_) == text_.size());
    text_.clear();
  }

  template <class... Args>
  void print(fmt::format_string<Args...> pattern, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), pattern, std::forward<Args>(args)...);
  }

  void print_cells(std::span<const Cell> cells, std::string_view before_value, std::string_view after_value) {
    for (const Cell& cell : cells) {
      text_.append(cell.label).append(before_value);
      settings_.precision.append(text_, cell.value);
      text_ += after_value;
    }
  }

  // Calls print_row(frame, cells) for each kept frame that has a value.
  template <class PrintRow>
  void for_each_row(std::string (*escape)(std::string_view), const PrintRow& print_row) {
    std::vector<std::string> labels;
    labels.reserve(columns_.size());
    for (const Column* column : columns_) labels.push_back(escape(column->log_name()));

    constexpr uint64_t kEnd = uint64_t{1} << 32;
    const uint64_t step = settings_.pooled.step();
    std::vector<Cell> cells;
    for (uint64_t frame = 0; frame < kEnd;) {
      cells.clear();
      for (size_t i = 0; i < columns_.size(); ++i) {
        if (const auto value = columns_[i]->get(frame)) cells.push_back({labels[i], *value});
      }
      if (cells.empty()) {
        uint64_t next = kEnd;
        for (const Column* column : columns_) {
          if (const auto later = column->next(frame)) next = std::min<uint64_t>(next, *later);
        }
        frame = round_up(next, step);
        continue;
      }
      print_row(frame, cells);
      if (text_.size() >= kBufferBytes) drain();
      frame += step;
    }
  }

  // Returns no statistics if the column lacks a frame of the range.
  std::vector<Cell> statistics_of(const Column& column) const {
    std::vector<Cell> cells;
    try {
      const Statistics statistics =
          settings_.skip_holes ? pool_present(column, settings_.pooled) : pool(column, settings_.pooled);
      for (const auto& [name, method] : kPoolings) cells.push_back({name, statistics.*method});
    } catch (const Error&) {
      return {};
    }
    return cells;
  }

  void print_attributes(std::span<const Cell> cells) { print_cells(cells, "=\"", "\" "); }

  void write_xml() {
    print("<VMAF version=\"{}\">\n", version());
    print("  <params qualityWidth=\"{}\" qualityHeight=\"{}\" />\n", settings_.width, settings_.height);
    print("  <fyi fps=\"{:.2f}\" />\n  <frames>\n", settings_.fps);
    for_each_row(xml_attribute_name, [&](uint64_t frame, std::span<const Cell> cells) {
      print("    <frame frameNum=\"{}\" ", frame);
      print_attributes(cells);
      text_ += "/>\n";
    });
    text_ += "  </frames>\n  <pooled_metrics>\n";
    for (const Column* column : columns_) {
      print("    <metric name=\"{}\" ", xml_text(column->log_name()));
      print_attributes(statistics_of(*column));
      text_ += "/>\n";
    }
    text_ += "  </pooled_metrics>\n  <aggregate_metrics ";
    for (const auto& [name, value] : table_.aggregates())
      print_attributes({{{xml_attribute_name(name), value}}});
    text_ += "/>\n";
    for (const auto& [name, text] : table_.conditions())
      print("  <conditions metric=\"{}\" value=\"{}\" />\n", xml_text(name), xml_text(text));
    text_ += "</VMAF>\n";
  }

  void print_json_number(double value) {
    if (std::isfinite(value)) {
      settings_.precision.append(text_, value);
    } else {
      text_ += "null";
    }
  }

  // Starts an entry of a list or an object.
  void print_separator() { text_ += std::exchange(first_entry_, false) ? "\n" : ",\n"; }

  void print_json_frame(uint64_t frame, std::span<const Cell> cells) {
    print_separator();
    print("    {{\n      \"frameNum\": {},\n      \"metrics\": {{\n", frame);
    for (const Cell& cell : cells) {
      text_.append("        ").append(cell.label).append(": ");
      print_json_number(cell.value);
      if (&cell != &cells.back()) text_ += ',';
      // libvmaf writes no line break after a null.
      if (std::isfinite(cell.value)) text_ += '\n';
    }
    text_ += "      }\n    }";
  }

  void write_json() {
    print("{{\n  \"version\": \"{}\",\n  \"fps\": {},\n  \"frames\": [", version(),
          std::isfinite(settings_.fps) ? fmt::format("{:.2f}", settings_.fps) : "null");
    for_each_row(json_string,
                 [&](uint64_t frame, std::span<const Cell> cells) { print_json_frame(frame, cells); });

    text_ += "\n  ],\n  \"pooled_metrics\": {";
    first_entry_ = true;
    for (const Column* column : columns_) {
      print_separator();
      print("    {}: {{", json_string(column->log_name()));
      std::string_view separator = "\n";
      for (const Cell& cell : statistics_of(*column)) {
        print("{}      \"{}\": ", std::exchange(separator, ",\n"), cell.label);
        print_json_number(cell.value);
      }
      text_ += "\n    }";
    }

    text_ += "\n  },\n  \"aggregate_metrics\": {";
    first_entry_ = true;
    for (const auto& [name, value] : table_.aggregates()) {
      print_separator();
      print("    {}: ", json_string(name));
      print_json_number(value);
    }
    if (!table_.conditions().empty()) text_ += "\n  },\n  \"conditions\": {";
    first_entry_ = true;
    for (const auto& [name, text] : table_.conditions()) {
      print_separator();
      print("    {}: {}", json_string(name), json_string(text));
    }
    text_ += "\n  }\n}\n";
  }

  void write_csv() {
    text_ += "Frame,";
    for (const Column* column : columns_) print("{},", csv_field(column->log_name()));
    text_ += '\n';
    const auto no_label = [](std::string_view /*name*/) { return std::string(); };
    for_each_row(no_label, [&](uint64_t frame, std::span<const Cell> /*cells*/) {
      print("{},", frame);
      for (const Column* column : columns_) {
        if (const std::optional<double> value = column->get(frame)) settings_.precision.append(text_, *value);
        text_ += ',';
      }
      text_ += '\n';
    });
  }

  void write_sub() {
    for_each_row(sub_text, [&](uint64_t frame, std::span<const Cell> cells) {
      print("{{{0}}}{{{1}}}frame: {0}|", frame, frame + 1);
      print_cells(cells, ": ", "|");
      text_ += '\n';
    });
  }

  std::FILE* file_;
  const ScoreTable& table_;
  const LogSettings& settings_;
  std::vector<const Column*> columns_;
  std::string text_;
  bool first_entry_ = true;
};

}  // namespace

void write_log(std::FILE* file, const ScoreTable& table, const LogSettings& settings) {
  LogWriter(file, table, settings).write();
}

}  // namespace lockstep
