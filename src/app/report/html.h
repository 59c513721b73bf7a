// Writes the report, a single page that needs no other file and no network.
#pragma once

#include <string>
#include <string_view>

#include "app/report/footage.h"
#include "app/report/results.h"

namespace lockstep::report {

std::string html_report(const Results& results, const Footage& footage);

// Returns the page of a search, a ladder or a comparison. `content` is the JSON that page/curves.js reads.
std::string curves_page(std::string_view content);

}  // namespace lockstep::report
