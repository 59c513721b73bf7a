// The text of --help, made from the tables of flags, models and options.
#pragma once

#include <string>
#include <string_view>

#include "app/options/arguments.h"

namespace lockstep::cli {

constexpr std::string_view kUsage =
    "Usage: vmaf -r REFERENCE -d DISTORTED... [FLAG]...\n"
    "  or:  vmaf search -r SOURCE --target SCORE --encoder NAME [FLAG]...\n"
    "  or:  vmaf ladder -r SOURCE --encoder NAME [FLAG]...\n"
    "  or:  vmaf compare SUMMARY... --anchor GROUP [FLAG]...\n"
    "  or:  vmaf merge CHUNK... [FLAG]...\n"
    "  or:  vmaf parity [--backend NAME]... [-r REFERENCE -d DISTORTED] [--json]\n"
    "  or:  vmaf --help | --version | --list-devices";

// What follows the message of a wrong command line that begins with this word.
std::string_view usage_text(std::string_view first_word);

std::string help_text(options::Action subcommand);

}  // namespace lockstep::cli
