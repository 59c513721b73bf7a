// An answer as people read it. The terminal and the page show the same one.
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
  std::vector<report::Row> rows;  // The first has the headings.
  bool brief = false;             // Only such tables are printed on the terminal.
};

struct ChartPoint {
  double bitrate = 0;
  double score = 0;
  std::string label;
};

struct ChartSeries {
  std::string name;
  std::string style;  // "line", "dots", "hull" or "chosen"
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

  // The members join those that every summary has.
  Answer answer(const Json& members) const;
};

}  // namespace lockstep::search
