// Makes the parts of an answer that a search and a ladder share.
#pragma once

#include <span>
#include <string>

#include "app/search/context.h"
#include "app/search/document.h"
#include "app/search/probe.h"

namespace lockstep::search {

// Returns a text such as "vmaf 93.21 ± 0.35, psnr_y 41.07 ± 0.40".
std::string scores_text(const Context& context, const Estimate& estimate);

// Returns a text such as "vmaf of at least 93 and butteraugli_3norm of at most 1.5".
std::string targets_text(const Context& context);

// Returns a text such as "3 probes of the whole source, in 0:12".
std::string effort_text(const Context& context, std::span<const Probe> probes, std::string_view of_what);

void add_facts(Document& document, const Context& context, const Estimate& estimate);
Table probes_table(const Context& context, std::span<const Probe> probes);

Document start_document(const Context& context, std::string kind);

// An integer setting stays an integer in the JSON, so that a script can paste it into a command.
Json setting_json(const Context& context, double level);

// These return the members of a summary that describe the source and the request.
Json describe_source(const Context& context);
Json describe_request(const Context& context);

Json describe_estimate(const Context& context, const Estimate& estimate);
Json describe_probes(const Context& context, std::span<const Probe> probes);

}  // namespace lockstep::search
