// The report: one page that needs no other file and no network.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/job/job.h"
#include "app/report/results.h"

namespace lockstep::report {

// Visits those frames of a rendition that it can get, as Job::fetch does.
using FrameFetcher =
    std::function<void(size_t rendition, std::span<const uint32_t> frames, const job::PairVisitor&)>;

// Without `fetch`, the page lists the worst frames but does not show them.
std::string html_report(const Results& results, const FrameFetcher& fetch = {});

// The page of a search, a ladder or a comparison, from the JSON that page/curves.js reads.
std::string curves_page(std::string_view content);

}  // namespace lockstep::report
