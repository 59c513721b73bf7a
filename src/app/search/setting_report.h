// The parts of an answer that a search and a ladder share.
#pragma once

#include <span>
#include <string>

#include "app/search/document.h"
#include "app/search/probe.h"
#include "app/search/workbench.h"

namespace lockstep::search {

// Such as "vmaf 93.21 ± 0.35, psnr_y 41.07 ± 0.40".
std::string scores_text(const Workbench& bench, const Estimate& estimate);

// Such as "vmaf of at least 93 and butteraugli_3norm of at most 1.5".
std::string targets_text(const Workbench& bench);

// Such as "3 probes of the whole source, in 0:12".
std::string effort_text(const Workbench& bench, std::span<const Probe> probes, std::string_view of_what);

void add_facts(Document& document, const Workbench& bench, const Estimate& estimate);
Table probes_table(const Workbench& bench, std::span<const Probe> probes);

Document start_document(const Workbench& bench, std::string kind);

// Whole settings stay whole numbers, so that a script can paste them into a command.
Json setting_json(const Workbench& bench, double level);

// The members of a summary that say what was asked.
Json describe_source(const Workbench& bench);
Json describe_request(const Workbench& bench);

Json describe_estimate(const Workbench& bench, const Estimate& estimate);
Json describe_probes(const Workbench& bench, std::span<const Probe> probes);

}  // namespace lockstep::search
