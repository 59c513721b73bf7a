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

// Sparse, so that any frame index may be used; dense runs cost 8 bytes a value.
class Column {
 public:
  Column(std::string name, std::string log_name) : name_(std::move(name)), log_name_(std::move(log_name)) {}

  // What models and the C API call it, such as "VMAF_integer_feature_adm2_score".
  const std::string& name() const { return name_; }
  // What logs call it, such as "integer_adm2".
  const std::string& log_name() const { return log_name_; }

  bool empty() const { return pages_.empty(); }
  std::optional<double> get(uint32_t frame) const;
  void set(uint32_t frame, double value);

  // The first frame from `frame` on that has a value.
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
  // The column of that name, appended if it is new. References to columns stay valid.
  Column& column(std::string_view name, std::string_view log_name);
  Column& column(std::string_view name) { return column(name, name); }

  // By name, else by log name; null if there is none.
  const Column* find(std::string_view name) const;

  // In the order of the logs. Some may be empty.
  const std::deque<Column>& columns() const { return columns_; }

  // Values of the whole clip, such as "apsnr_y".
  void set_aggregate(std::string_view name, double value);
  const std::vector<std::pair<std::string, double>>& aggregates() const { return aggregates_; }

  // What a column's scores hold for, in words, such as the display of "cvvdp". By the column's log name.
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
