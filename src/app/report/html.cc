// The page is page/report.html. It gets the summary, and beside it the bulk: series of scores, and stills.
#include "app/report/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "app/report/image.h"
#include "app/report/summary.h"
#include "core/embed.h"

EMBED(lockstep_page_frame, PAGE_FOLDER "frame.html")
EMBED(lockstep_page_html, PAGE_FOLDER "report.html")
EMBED(lockstep_page_css, PAGE_FOLDER "report.css")
EMBED(lockstep_page_curves_html, PAGE_FOLDER "curves.html")
EMBED(lockstep_page_curves, PAGE_FOLDER "curves.js")
EMBED(lockstep_page_common, PAGE_FOLDER "common.js")
EMBED(lockstep_page_data, PAGE_FOLDER "data.js")
EMBED(lockstep_page_plot, PAGE_FOLDER "plot.js")
EMBED(lockstep_page_timeline, PAGE_FOLDER "timeline.js")
EMBED(lockstep_page_charts, PAGE_FOLDER "charts.js")
EMBED(lockstep_page_worst, PAGE_FOLDER "worst.js")
EMBED(lockstep_page_main, PAGE_FOLDER "main.js")

#define PAGE_FILE(name)                                                 \
  std::string_view(reinterpret_cast<const char*>(lockstep_page_##name), \
                   lockstep_page_##name##_end - lockstep_page_##name)

namespace lockstep::report {
namespace {

using Json = nlohmann::json;

// About 21 MB of page. Past it, only the models' series go in.
constexpr uint64_t kMostValues = 4'000'000;
constexpr int kOverviewSide = 960;
constexpr int kDetailWidth = 288;
constexpr int kDetailHeight = 168;

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(bytes.size() - at, 3);
    uint32_t group = 0;
    for (size_t i = 0; i < count; ++i) group |= static_cast<uint8_t>(bytes[at + i]) << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

// Text that the page turns into a typed array.
template <class Number>
std::string packed(const std::vector<double>& values) {
  static_assert(std::endian::native == std::endian::little);
  const std::vector<Number> numbers(values.begin(), values.end());
  return base64({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
}

// In JSON a < stands only within strings, and without one no name can end or alter its script element.
std::string inert(std::string_view json) {
  std::string text;
  for (const char letter : json) text += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  return text;
}

// The overviews are JPEG. The details are where people look for artefacts, so they lose nothing.
Json stills_json(uint32_t frame, const Picture& reference, const Picture& distorted,
                 const video::Colour& colour) {
  const Format& format = reference.format();
  const int shrink = (std::max(format.width, format.height) + kOverviewSide - 1) / kOverviewSide;
  const Window window = most_different(reference, distorted, kDetailWidth, kDetailHeight);
  const auto overview = [&](const Picture& picture) {
    return "data:image/jpeg;base64," +
           base64(encode_jpeg(to_rgb(picture, colour, {0, 0, format.width, format.height}, shrink)));
  };
  const auto detail = [&](const Picture& picture) {
    return "data:image/png;base64," + base64(encode_png(to_rgb(picture, colour, window, 1)));
  };
  return {{"frame", frame},
          {"window", Json::array({window.x, window.y, window.width, window.height})},
          {"overviews", Json::array({overview(reference), overview(distorted)})},
          {"details", Json::array({detail(reference), detail(distorted)})}};
}

Json stills_of(const Results& results, size_t index, const FrameFetcher& fetch) {
  std::vector<uint32_t> frames;
  for (const Moment& moment : results.worst_moments(results.renditions[index]))
    frames.push_back(moment.frame);
  std::ranges::sort(frames);
  Json stills = Json::array();
  if (!fetch || frames.empty()) return stills;
  fetch(index, frames, [&](uint32_t frame, const Picture& reference, const Picture& distorted) {
    stills.push_back(stills_json(frame, reference, distorted, results.renditions[index].colour));
  });
  return stills;
}

// Those of the models come first.
Json series_of(const Results& results, const job::Rendition& rendition, bool complete) {
  std::vector<const Column*> columns = results.whole_columns(rendition);
  const std::string main_score = results.main_score();
  const auto others = std::ranges::stable_partition(columns, [&](const Column* column) {
    return column->log_name() == main_score || std::ranges::count(rendition.model_names, column->name()) > 0;
  });
  if (!complete) columns.erase(others.begin(), others.end());
  Json series = Json::array();
  for (const Column* column : columns) {
    series.push_back(
        Json::array({column->log_name(), packed<float>(scores_of(*column, results.range(rendition)))}));
  }
  return series;
}

Json times_of(const Results& results, const job::Rendition& rendition) {
  if (rendition.times.size() < rendition.frames) return nullptr;
  std::vector<double> times;
  results.range(rendition).for_each([&](uint32_t frame) { times.push_back(rendition.times[frame]); });
  return packed<double>(times);
}

std::string bulk_json(const Results& results, const FrameFetcher& fetch) {
  uint64_t values = 0;
  for (const job::Rendition& rendition : results.renditions) {
    values += rendition.frames / results.range(rendition).step() * rendition.table.columns().size();
  }
  const bool complete = values <= kMostValues;
  Json entries = Json::array();
  for (size_t i = 0; i < results.renditions.size(); ++i) {
    const job::Rendition& rendition = results.renditions[i];
    entries.push_back({{"times", times_of(results, rendition)},
                       {"series", series_of(results, rendition, complete)},
                       {"stills", stills_of(results, i, fetch)}});
  }
  const Json bulk{{"complete", complete}, {"renditions", std::move(entries)}};
  return bulk.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Every page has the same style, and the same policy against loading anything.
std::string framed(std::string_view title, const std::string& body, const std::string& script) {
  return fmt::format(fmt::runtime(PAGE_FILE(frame)), fmt::arg("title", title),
                     fmt::arg("style", PAGE_FILE(css)), fmt::arg("body", body), fmt::arg("script", script));
}

}  // namespace

std::string html_report(const Results& results, const FrameFetcher& fetch) {
  const std::string script =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", PAGE_FILE(common), PAGE_FILE(data), PAGE_FILE(plot),
                  PAGE_FILE(timeline), PAGE_FILE(charts), PAGE_FILE(worst), PAGE_FILE(main));
  const std::string body =
      fmt::format(fmt::runtime(PAGE_FILE(html)), fmt::arg("summary", inert(summary_json(results))),
                  fmt::arg("bulk", inert(bulk_json(results, fetch))));
  return framed("Quality report", body, script);
}

std::string curves_page(std::string_view content) {
  const std::string script = fmt::format("{}\n{}\n{}", PAGE_FILE(common), PAGE_FILE(plot), PAGE_FILE(curves));
  const std::string body =
      fmt::format(fmt::runtime(PAGE_FILE(curves_html)), fmt::arg("content", inert(content)));
  return framed("Rate and quality", body, script);
}

}  // namespace lockstep::report
