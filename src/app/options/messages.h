// These messages report mistakes in a command line, and in the paths of its outputs.
#pragma once

#include "core/message.h"

namespace lockstep::options {

inline constexpr Message kUnknownFlag{Severity::kError, "unknown_flag",
                                      "unknown flag {flag}; the nearest is --{nearest}"};
inline constexpr Message kFlagOfScoring{Severity::kError, "unknown_flag",
                                        "this subcommand does not take {flag}; leave it out"};
inline constexpr Message kUnknownLetter{Severity::kError, "unknown_flag",
                                        "unknown flag -{letter}, in {flag}; --help lists the flags"};
inline constexpr Message kOneDash{Severity::kError, "unknown_flag", "{flag} needs two dashes: --{nearest}"};
inline constexpr Message kAmbiguousFlag{Severity::kError, "unknown_flag",
                                        "{flag} could be any of --{candidates}; type the whole name"};
inline constexpr Message kUnknownSubcommand{
    Severity::kError, "unknown_subcommand",
    R"(unknown subcommand "{word}"; the nearest is `vmaf {nearest}`)"};
inline constexpr Message kHeightWithoutValue{
    Severity::kError, "missing_value",
    "{flag} needs a value, since it gives the height of raw video; for help, type --help"};
inline constexpr Message kMissingValue{Severity::kError, "missing_value", "{flag} needs a value"};
inline constexpr Message kInvalidValue{Severity::kError, "invalid_value", "--{flag}: {problem}"};
inline constexpr Message kStrayWord{
    Severity::kError, "stray_word",
    R"("{word}" belongs to no flag; only -d takes several values, and a value with blanks needs quotes{hint})"};
inline constexpr Message kMissingVideo{Severity::kError, "missing_video",
                                       "the {role} video is missing: give {flag} FILE"};

inline constexpr Message kOverwritesInput{
    Severity::kError, "would_overwrite",
    R"(the {kind} "{path}" would overwrite the input "{input}"; give it another path)",
    std::errc::file_exists};
inline constexpr Message kOverwritesVideo{
    Severity::kError, "would_overwrite",
    R"(the {kind} "{path}" would overwrite a video, or another file that is no earlier output; give it another )"
    "path, or remove that file first",
    std::errc::file_exists};
inline constexpr Message kNameNeeded{
    Severity::kError, "name_needed",
    "{flag}: several renditions need {{name}} in the path, as in {flag} '{{name}}.json'"};
inline constexpr Message kSameOutput{
    Severity::kError, "same_output",
    R"({flag}: "{video}" and "{other_video}" would both be written to "{path}"; name each video once)"};

}  // namespace lockstep::options
