#pragma once

#include <string>
#include <string_view>

/// An SVG file cannot measure its own text, so room for it is estimated here.
namespace ridgelab::report {

inline constexpr double kFontSize = 12;

/// In pixels: no less than Helvetica and its look-alikes need.
double text_width(std::string_view text, double size = kFontSize);

/// Printable text that fits in `room`. The middle gives way, since long names differ at their ends.
std::string shortened(std::string_view text, double room, double size = kFontSize);

/// With a true minus sign, and "1e−6" for "1e-06".
std::string number_label(double value, int digits);

}  // namespace ridgelab::report
