// Option tables. One table per metric drives parsing, log keys, help, the reference page and the parity
// sweep.
#pragma once

#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lockstep/error.h"
#include "lockstep/option_map.h"

namespace lockstep {

using OptionValue = std::variant<bool, int, double, std::string>;

// How the parity sweep exercises an option. By default it tries both limits and a middle value.
struct Sweep {
  // These values are tried instead, for an option where most of the range is refused or has no effect.
  std::vector<std::string_view> values;
  // These other options are set too, because the option has no effect without them.
  OptionMap beside;
  // If the option can change no score, this says why.
  std::string_view idle_because;
};

struct OptionSpec {
  std::string_view name;
  std::string_view alias;
  // The default value also gives the option's type.
  OptionValue fallback;
  // `min` and `max` apply only to numbers.
  double min = 0;
  double max = 0;
  // Lists the values that a string may have. An empty list allows any.
  std::vector<std::string_view> choices;
  // If this is true, a value other than the default adds a suffix to the output keys.
  bool in_key = true;
  // An option that only adds outputs leaves the others as they are, so runs that differ in it still compare.
  bool only_adds_outputs = false;
  std::string_view help;

  // Describes the default in words, for an option whose fallback lies outside its range and means "not
  // given".
  std::string_view unless_given;
  Sweep sweep;
};

// Formats a value as it appears in keys and messages.
std::string to_string(const OptionValue& value);

std::string describe_default(const OptionSpec& spec);

// Returns text such as "1 to 100" or "true or false".
std::string describe_range(const OptionSpec& spec);

// A value for each option of a table.
class OptionValues {
 public:
  // Throws if a value is malformed or out of range. Mistakes that libvmaf passes over, such as an unknown
  // name, go to `warn`. `owner` names the metric. Numbers keep six digits, as in libvmaf.
  OptionValues(std::string_view owner, std::span<const OptionSpec> specs, const OptionMap& given,
               const WarningSink& warn);

  std::span<const OptionSpec> specs() const { return specs_; }
  const OptionValue& operator[](size_t index) const { return values_[index]; }

  // Sets an option back to its default.
  void reset(std::string_view name);

  // Returns the options whose values are not their defaults.
  OptionMap changed() const;

  // Returns text such as "_egl_1_ssclz", which is empty if all options have their defaults.
  std::string key_suffix() const;

 private:
  std::span<const OptionSpec> specs_;
  std::vector<OptionValue> values_;
};

// Ties each option to a member of the metric's own struct.
template <class Options>
class OptionTable {
 public:
  struct Row {
    template <class T>
    Row(T Options::*member, OptionSpec option)
        : Row([member](Options& options) -> T& { return options.*member; }, std::move(option)) {}

    // `locate` returns a reference into the struct, such as an element of an array.
    template <class Locate, class T = std::remove_reference_t<std::invoke_result_t<Locate, Options&>>>
    Row(Locate locate, OptionSpec option)
        : spec(std::move(option)), store([locate](Options& options, const OptionValue& value) {
            locate(options) = std::get<T>(value);
          }) {}

    OptionSpec spec;
    std::function<void(Options&, const OptionValue&)> store;
  };

  OptionTable(std::initializer_list<Row> rows) : OptionTable(std::vector<Row>(rows)) {}

  explicit OptionTable(const std::vector<Row>& rows) {
    for (const Row& row : rows) {
      specs_.push_back(row.spec);
      stores_.push_back(row.store);
    }
  }

  std::span<const OptionSpec> specs() const { return specs_; }

  Options read(const OptionValues& values) const {
    Options options{};
    for (size_t i = 0; i < stores_.size(); ++i) stores_[i](options, values[i]);
    return options;
  }

 private:
  std::vector<OptionSpec> specs_;
  std::vector<std::function<void(Options&, const OptionValue&)>> stores_;
};

}  // namespace lockstep
