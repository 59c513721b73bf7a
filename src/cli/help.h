// The text of --help, made from the tables of flags, models and options.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::cli {

constexpr std::string_view kUsage =
    "Usage: vmaf -r REFERENCE -d DISTORTED [FLAG]...\n"
    "       vmaf parity [--backend NAME]... [-r REFERENCE -d DISTORTED] [--json]\n"
    "       vmaf --help | --version | --list-devices";

std::string help_text();

}  // namespace lockstep::cli
