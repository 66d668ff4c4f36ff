#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace ridgelab::report {

inline constexpr double kFontSize = 12;

/// An SVG file cannot measure its own text, so room for it is estimated, in pixels.
/// It is no less than Helvetica and its look-alikes need.
double text_width(std::string_view text, double size = kFontSize);

/// Printable text that fits in `room`. The middle gives way, since long names differ at their ends.
std::string shortened(std::string_view text, double room, double size = kFontSize);

/// With a true minus sign, and "1e−6" for "1e-06".
std::string number_label(double value, int digits);

/// The width of every figure, in pixels of 1/96 inch: 180 mm, the two columns of a journal.
inline constexpr double kFigureWidth = 680;

inline constexpr std::string_view kInk = "#222222";

struct Point {
  double x, y;
};

struct Box {
  double left, top, right, bottom;

  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
};

enum class Marker { none, circle, square, triangle, diamond, wedge, cross, ring, swatch };

struct Pen {
  std::string_view colour = kInk;
  double width = 1;
  std::string_view dashes;
  Marker marker = Marker::none;
};

struct Lettering {
  enum class Anchor { start, middle, end };

  Anchor anchor = Anchor::start;
  double size = kFontSize;
  std::string_view colour = kInk;
  /// Reading from the bottom up.
  bool upright = false;
};

/// An SVG drawing, with y running down. It uses no style sheet, id or clipping, so it looks the
/// same in a page, an editor and a word processor. A point with a NaN is not drawn.
class Canvas {
 public:
  void line(const std::vector<Point>& points, const Pen& pen);
  void mark(Point centre, const Pen& pen, double radius = 3.5);
  void fill(const std::vector<Box>& boxes, std::string_view colour);
  /// The height of `at` is the middle of the line of text.
  void text(Point at, std::string_view text, const Lettering& lettering = {});

  /// Parts are stacked: each starts at `bottom`, and moves it down.
  double bottom = 6;

  [[nodiscard]] std::string svg(std::string_view title) const;

 private:
  std::string elements_;
};

/// Okabe and Ito's colours, less the yellow. Dashes and markers tell them apart in grey too.
inline constexpr auto kPens = std::to_array<Pen>({
    {"#0072b2", 1.8, "", Marker::circle},
    {"#d55e00", 1.8, "7 2.5", Marker::square},
    {"#009e73", 1.8, "2 2", Marker::triangle},
    {"#cc79a7", 1.8, "9 2 2 2", Marker::diamond},
    {"#e69f00", 1.8, "", Marker::wedge},
    {"#56b4e9", 1.8, "4 3", Marker::cross},
    {kInk, 1.2, "", Marker::ring},
});

/// For the series that are too many to name.
inline constexpr Pen kCrowdPen{"#c4c4c4", 0.7};
inline constexpr Pen kGuidePen{"#555555", 1, "4 3"};

/// From dark to light, so that the order needs no sense of colour.
inline constexpr auto kShades = std::to_array<std::string_view>(
    {"#06254a", "#1565a8", "#62a8d6", "#aed2e8", "#d9e8f2", "#f1f1f1"});

}  // namespace ridgelab::report
