#include "core/message.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <array>
#include <memory>
#include <set>
#include <utility>

namespace lockstep {

std::string_view name_of(Severity severity) {
  constexpr std::array kNames{"note", "warning", "error"};
  return kNames.at(static_cast<size_t>(severity));
}

Error::Error(std::errc code, const std::string& message) : Error(code, Diagnostic{.message = message}) {}

Error::Error(std::errc code, Diagnostic diagnostic)
    : std::runtime_error(diagnostic.message),
      code_(code),
      diagnostic_(std::make_shared<const Diagnostic>(std::move(diagnostic))) {}

Diagnostic fill_in(const Message& message, std::initializer_list<Diagnostic::Value> values) {
  Diagnostic diagnostic{message.severity, std::string(message.code)};
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  const auto* value = values.begin();
  for (const std::string_view name : message.field_names()) {
    const auto field = diagnostic.fields.emplace(name, *value++).first;
    std::visit([&](const auto& held) { arguments.push_back(fmt::arg(field->first.c_str(), held)); },
               field->second);
  }
  diagnostic.message = spell_nuls(fmt::vformat(message.text, arguments));
  return diagnostic;
}

WarningSink without_repeats(WarningSink sink, std::string Diagnostic::*key) {
  return [sink = std::move(sink), key,
          seen = std::make_shared<std::set<std::string>>()](const Diagnostic& next) {
    if (seen->insert(next.*key).second) sink(next);
  };
}

std::string spell_nuls(std::string text) {
  for (size_t at = text.find('\0'); at != std::string::npos; at = text.find('\0', at))
    text.replace(at, 1, "\\x00");
  return text;
}

}  // namespace lockstep
