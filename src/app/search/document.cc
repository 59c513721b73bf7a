#include "app/search/document.h"

#include <algorithm>

#include "app/report/html.h"
#include "app/report/summary.h"

namespace lockstep::search {
namespace {

std::string dumped(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string terminal_text(const Document& document) {
  std::string text = document.verdict + "\n";
  size_t widest = 0;
  for (const auto& [title, fact] : document.facts) widest = std::max(widest, title.size());
  for (const auto& [title, fact] : document.facts) text += fmt::format("  {:{}}  {}\n", title, widest, fact);
  for (const Table& table : document.tables) {
    if (table.brief) text += fmt::format("\n{}\n{}", table.title, report::aligned(table.rows));
  }
  if (!document.commands.empty()) text += "\n";
  for (const std::string& command : document.commands) text += command + "\n";
  return report::without_controls(text);
}

Json page_content(const Document& document) {
  Json json{{"kind", document.kind}, {"subject", document.subject},   {"verdict", document.verdict},
            {"met", document.met},   {"warnings", document.warnings}, {"commands", document.commands}};
  for (const char* list : {"facts", "tables", "charts"}) json[list] = Json::array();
  for (const auto& [title, fact] : document.facts) json["facts"].push_back(Json::array({title, fact}));
  for (const Table& table : document.tables)
    json["tables"].push_back({{"title", table.title}, {"rows", table.rows}, {"brief", table.brief}});
  for (const Chart& chart : document.charts) {
    Json all = Json::array();
    for (const ChartSeries& series : chart.series) {
      Json points = Json::array();
      for (const ChartPoint& point : series.points)
        points.push_back({{"bitrate", point.bitrate}, {"score", point.score}, {"label", point.label}});
      all.push_back({{"name", series.name}, {"style", series.style}, {"points", points}});
    }
    json["charts"].push_back(
        {{"title", chart.title}, {"series", all}, {"limit", chart.limit ? Json(*chart.limit) : Json()}});
  }
  return json;
}

}  // namespace

Answer Document::answer(const Json& members) const {
  Json summary{
      {"schema", report::kSummarySchema}, {"version", version()}, {"passed", met}, {"warnings", warnings}};
  summary.update(members);
  return {.met = met,
          .text = terminal_text(*this),
          .summary = dumped(summary, /*indent=*/2) + "\n",
          .page = report::curves_page(dumped(page_content(*this), /*indent=*/-1))};
}

}  // namespace lockstep::search
