#pragma once

#include <string>
#include <vector>

namespace ridgelab::report {

struct Tick {
  double value;
  std::string label;
};

struct Axis {
  enum class Kind { linear, logarithmic, categories };

  /// These span the finite values, or on a logarithmic axis the positive ones.
  static Axis linear(std::string title, std::vector<double> values);
  static Axis logarithmic(std::string title, std::vector<double> values);
  /// Logarithmic if no value is 0 or less, and they differ more than fivefold.
  static Axis suited(std::string title, const std::vector<double>& values);
  /// Category i lies at the value i.
  static Axis categories(std::string title, const std::vector<std::string>& labels);

  /// From 0 to 1 along the axis. A value beyond an end, such as infinity, is put at that end.
  [[nodiscard]] double share(double value) const;

  Kind kind;
  std::string title;
  double low, high;
  std::vector<Tick> ticks;
};

}  // namespace ridgelab::report
