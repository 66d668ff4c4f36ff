#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/report/drawing/lettering.h"

namespace ridgelab::report {

/// Of every figure, in pixels of 1/96 inch: 180 mm, the two columns of a journal.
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

}  // namespace ridgelab::report
