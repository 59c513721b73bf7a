// Fills page/report.html with the summary and with the bulk data, which is the series of scores and the
// stills.
#include "app/report/html.h"

#include <fmt/format.h>

#include "app/report/page_series.h"
#include "app/report/page_stills.h"
#include "app/report/summary.h"
#include "core/embed.h"

EMBED(lockstep_page_frame, PAGE_FOLDER "frame.html")
EMBED(lockstep_page_css, PAGE_FOLDER "report.css")
EMBED(lockstep_page_report_html, PAGE_FOLDER "report.html")
EMBED(lockstep_page_report_script, SCRIPT_FOLDER "report_script.js")
EMBED(lockstep_page_curves_html, PAGE_FOLDER "curves.html")
EMBED(lockstep_page_curves_script, SCRIPT_FOLDER "curves_script.js")

#define PAGE_FILE(name)                                                 \
  std::string_view(reinterpret_cast<const char*>(lockstep_page_##name), \
                   lockstep_page_##name##_end - lockstep_page_##name)

namespace lockstep::report {
namespace {

// Escapes every <, so that no file name can end or alter the script element that holds the JSON. This is safe
// because JSON has that character only within strings.
std::string escaped_for_script(std::string_view json) {
  std::string text;
  text.reserve(json.size());
  for (size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    text.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  text.append(json);
  return text;
}

std::string script_json(const PageJson& json) {
  return escaped_for_script(
      json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, PageJson::error_handler_t::replace));
}

// Every page has the same style, and the same policy against loading anything.
std::string framed(std::string_view title, const std::string& body, std::string_view script) {
  return fmt::format(fmt::runtime(PAGE_FILE(frame)), fmt::arg("title", title),
                     fmt::arg("style", PAGE_FILE(css)), fmt::arg("body", body), fmt::arg("script", script));
}

}  // namespace

std::string html_report(const Results& results, const Footage& footage) {
  PageJson summary = describe_run(results);
  // The page works out each scene's scores from the series, for whichever score is chosen.
  for (PageJson& rendition : summary["renditions"]) {
    for (PageJson& scene : rendition["scenes"]) scene.erase("scores");
  }
  PageJson bulk = series_json(results, footage);
  bulk.update(stills_json(results, footage));
  const std::string body =
      fmt::format(fmt::runtime(PAGE_FILE(report_html)), fmt::arg("summary", script_json(summary)),
                  fmt::arg("bulk", script_json(bulk)));
  return framed("Quality report", body, PAGE_FILE(report_script));
}

std::string curves_page(std::string_view content) {
  const std::string body =
      fmt::format(fmt::runtime(PAGE_FILE(curves_html)), fmt::arg("content", escaped_for_script(content)));
  return framed("Rate and quality", body, PAGE_FILE(curves_script));
}

}  // namespace lockstep::report
