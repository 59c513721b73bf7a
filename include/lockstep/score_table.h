// The scores of one distorted video: a column per output, a row per frame.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep {

// The values of one output, by frame. Storage is sparse, so any frame index may be used, and consecutive
// frames cost 8 bytes each.
class Column {
 public:
  Column(std::string name, std::string log_name) : name_(std::move(name)), log_name_(std::move(log_name)) {}

  // Models and the C API use this name, such as "VMAF_integer_feature_adm2_score".
  const std::string& name() const { return name_; }
  // Logs use this name, such as "integer_adm2".
  const std::string& log_name() const { return log_name_; }

  bool empty() const { return pages_.empty(); }
  std::optional<double> get(uint32_t frame) const;
  void set(uint32_t frame, double value);

  // Returns the first frame from `frame` on that has a value.
  std::optional<uint32_t> next(uint64_t frame) const;

 private:
  static constexpr uint32_t kPageSize = 256;
  struct Page {
    std::array<double, kPageSize> values;
    std::bitset<kPageSize> present;
  };

  std::string name_;
  std::string log_name_;
  std::map<uint32_t, Page> pages_;
};

class ScoreTable {
 public:
  // Returns the column of that name, and appends it if it is new. References to columns stay valid.
  Column& column(std::string_view name, std::string_view log_name);
  Column& column(std::string_view name) { return column(name, name); }

  // Looks a column up by its name, and then by its log name. Returns null if there is none.
  const Column* find(std::string_view name) const;

  // The columns are in the order of the logs. Some may be empty.
  const std::deque<Column>& columns() const { return columns_; }

  // An aggregate is one value for the whole clip, such as "apsnr_y".
  void set_aggregate(std::string_view name, double value);
  const std::vector<std::pair<std::string, double>>& aggregates() const { return aggregates_; }

  // Records in words the conditions under which a column's scores hold, such as the display that "cvvdp"
  // assumes. `column` is the log name.
  void set_conditions(std::string_view column, std::string text) {
    conditions_[std::string(column)] = std::move(text);
  }
  const std::map<std::string, std::string>& conditions() const { return conditions_; }

 private:
  std::deque<Column> columns_;
  std::vector<std::pair<std::string, double>> aggregates_;
  std::map<std::string, std::string> conditions_;
};

}  // namespace lockstep
