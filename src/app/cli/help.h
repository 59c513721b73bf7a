// The text of --help, made from the tables of flags, models and options.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::cli {

constexpr std::string_view kUsage =
    "Usage: vmaf -r REFERENCE -d DISTORTED... [FLAG]...\n"
    "  or:  vmaf merge CHUNK... [FLAG]...\n"
    "  or:  vmaf parity [--backend NAME]... [-r REFERENCE -d DISTORTED] [--json]\n"
    "  or:  vmaf --help | --version | --list-devices";

std::string help_text();

}  // namespace lockstep::cli
