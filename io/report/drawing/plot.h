#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/report/drawing/axis.h"
#include "io/report/drawing/canvas.h"

namespace ridgelab::report {

/// The most named rows that are legible on one page.
inline constexpr std::size_t kMostRows = 75;

/// For a plot with this many categories down.
double height_of_rows(std::size_t rows);

/// A panel at the bottom of a canvas, with its axes drawn and their labels kept apart. Categories
/// on the y axis run down.
class Plot {
 public:
  Plot(Canvas& canvas, Axis x, Axis y, double height = 250);

  /// From the axes' units to pixels.
  [[nodiscard]] double x(double value) const;
  [[nodiscard]] double y(double value) const;
  [[nodiscard]] Point at(double x_value, double y_value) const { return {x(x_value), y(y_value)}; }
  [[nodiscard]] const Box& box() const { return box_; }

  /// A line from top to bottom. Above it goes the label, for which the caller leaves a line free.
  void guide_at_x(double value, const std::string& label = "") const;
  void guide_at_y(double value) const;
  /// Where y equals x.
  void guide_equality() const;

 private:
  void draw_y_axis(double size);
  void draw_x_axis();
  /// Returns the height that the labels take.
  double label_x_categories();

  Canvas& canvas_;
  Axis x_, y_;
  Box box_{};
};

struct Key {
  std::string label;
  Pen pen;
};

/// At the bottom of the canvas, in as many rows as it needs.
void add_legend(Canvas& canvas, const std::vector<Key>& keys);

}  // namespace ridgelab::report
