// Support vector regression, from libsvm's text format.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace lockstep {

class Svr {
 public:
  Svr() = default;

  // Throws an Error that says where the text is malformed.
  Svr(std::string_view text, size_t inputs);

  // Sums in libsvm's order, which the last bits of a score depend on.
  double predict(std::span<const double> inputs) const;

  bool operator==(const Svr&) const = default;

 private:
  enum class Kernel { kRbf, kLinear, kPolynomial, kSigmoid };

  struct Element {
    size_t input;
    double value;
    bool operator==(const Element&) const = default;
  };
  struct Vector {
    double coefficient;
    // Counts the vector's entries in `elements_`. Inputs without an entry are zero.
    size_t elements;
    bool operator==(const Vector&) const = default;
  };

  size_t read_header(std::string_view& text);
  void read_vector(std::string_view line, size_t inputs);
  double kernel_value(std::span<const double> inputs, std::span<const Element> elements) const;

  Kernel kernel_ = Kernel::kRbf;
  int degree_ = 0;
  double gamma_ = 0;
  double coef0_ = 0;
  double rho_ = 0;
  std::vector<Vector> vectors_;
  std::vector<Element> elements_;
};

}  // namespace lockstep
