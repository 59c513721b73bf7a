// A document is an answer in the form that people read. The terminal and the HTML page are made from the same
// one.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/report/text_table.h"
#include "app/search/request.h"

namespace lockstep::search {

using Json = nlohmann::ordered_json;

struct Table {
  std::string title;
  // The first row has the headings.
  std::vector<report::Row> rows;
  // Only brief tables are printed on the terminal.
  bool brief = false;
};

struct ChartPoint {
  double bitrate = 0;
  double score = 0;
  std::string label;
};

struct ChartSeries {
  std::string name;
  // The style is "line", "dots", "hull" or "chosen".
  std::string style;
  std::vector<ChartPoint> points;
};

struct Chart {
  std::string title;
  std::vector<ChartSeries> series;
  std::optional<double> limit;
};

struct Document {
  std::string kind;
  std::string subject;
  std::string verdict;
  bool met = true;
  std::vector<std::string> warnings;
  std::vector<std::pair<std::string, std::string>> facts;
  std::vector<Chart> charts;
  std::vector<Table> tables;
  std::vector<std::string> commands;

  // `members` are added to the JSON members that every summary has.
  Answer answer(const Json& members) const;
};

}  // namespace lockstep::search
