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
  std::vector<std::string_view> values;  // tried instead, where most of the range is refused or idle
  OptionMap beside;                      // other options without which this one does not act
  std::string_view idle_because;         // set if the option can change no score
};

struct OptionSpec {
  std::string_view name;
  std::string_view alias;
  OptionValue fallback;  // the default; it also gives the type
  double min = 0;        // numbers only
  double max = 0;
  std::vector<std::string_view> choices;  // strings only; empty allows any
  bool in_key = true;                     // whether a value other than the default enters the output keys
  std::string_view help;

  // Set if the fallback lies outside the range and stands for "not given". It says what then counts.
  std::string_view unless_given;
  Sweep sweep;
};

// As it appears in keys and messages.
std::string to_string(const OptionValue& value);

std::string describe_default(const OptionSpec& spec);

// Such as "1 to 100" or "true or false".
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

  // Back to the default.
  void reset(std::string_view name);

  // Those that are not the default.
  OptionMap changed() const;

  // Such as "_egl_1_ssclz"; empty with default options.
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
