#include "io/report/drawing/canvas.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <mustache.hpp>
#include <numbers>

#include "io/unicode.h"

namespace ridgelab::report {
namespace {

std::string xml_text(std::string_view text) {
  return kainjow::mustache::html_escape(io::printable(text));
}

bool exists(Point point) { return !std::isnan(point.x + point.y); }

struct Polygon {
  /// Its radius as a multiple of the marker's, so that all markers look about as large.
  double stretch;
  int corners;
  /// The direction of the first corner, as a share of a full turn clockwise from the top.
  double turn;
};

std::string polygon_path(Point centre, double radius, Marker marker) {
  static const std::map<Marker, Polygon> polygons{{Marker::square, {1.2, 4, 0.125}},
                                                  {Marker::swatch, {2.4, 4, 0.125}},
                                                  {Marker::diamond, {1.25, 4, 0}},
                                                  {Marker::triangle, {1.3, 3, 0}},
                                                  {Marker::wedge, {1.3, 3, 0.5}}};
  const auto [stretch, corners, turn] = polygons.at(marker);
  radius *= stretch;
  std::string path;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * (turn + static_cast<double>(i) / corners);
    path += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', centre.x + radius * std::sin(angle),
                        centre.y - radius * std::cos(angle));
  }
  return path + 'z';
}

}  // namespace

void Canvas::line(const std::vector<Point>& points, const Pen& pen) {
  std::string path;
  bool joined = false;
  for (const Point point : points) {
    if (exists(point)) path += fmt::format("{}{:.1f} {:.1f}", joined ? 'L' : 'M', point.x, point.y);
    joined = exists(point);
  }
  if (pen.width == 0 || path.find('L') == std::string::npos) return;
  elements_ += fmt::format(
      "<path d='{}' fill='none' stroke='{}' stroke-width='{}'{}/>\n", path, pen.colour, pen.width,
      pen.dashes.empty() ? "" : fmt::format(" stroke-dasharray='{}'", pen.dashes));
}

void Canvas::mark(Point centre, const Pen& pen, double radius) {
  if (!exists(centre) || pen.marker == Marker::none) return;
  const auto [x, y] = centre;
  if (pen.marker == Marker::cross) {
    for (const double rise : {-radius, radius}) {
      line({{x - radius, y - rise}, {x + radius, y + rise}}, {pen.colour, 1.5});
    }
  } else if (pen.marker == Marker::circle || pen.marker == Marker::ring) {
    const std::string_view inside = pen.marker == Marker::ring ? "none" : pen.colour;
    elements_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='{:.1f}' fill='{}' stroke='{}'/>\n",
                             x, y, radius - 0.5, inside, pen.colour);
  } else {
    elements_ += fmt::format("<path d='{}' fill='{}'/>\n", polygon_path(centre, radius, pen.marker),
                             pen.colour);
  }
}

void Canvas::fill(const std::vector<Box>& boxes, std::string_view colour) {
  std::string path;
  for (const Box& box : boxes) {
    if (!exists({box.width(), box.height()})) continue;
    path += fmt::format("M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z", box.left, box.top, box.right,
                        box.bottom);
  }
  if (!path.empty()) elements_ += fmt::format("<path d='{}' fill='{}'/>\n", path, colour);
}

void Canvas::text(Point at, std::string_view text, const Lettering& lettering) {
  if (!exists(at) || text.empty()) return;
  constexpr std::array anchors{"start", "middle", "end"};
  const double to_baseline = 0.35 * lettering.size;
  const std::string place = lettering.upright
                                ? fmt::format("transform='translate({:.1f} {:.1f}) rotate(-90)'",
                                              at.x + to_baseline, at.y)
                                : fmt::format("x='{:.1f}' y='{:.1f}'", at.x, at.y + to_baseline);
  elements_ += fmt::format("<text {} text-anchor='{}' font-size='{:.3g}' fill='{}'>{}</text>\n",
                           place, anchors.at(static_cast<std::size_t>(lettering.anchor)),
                           lettering.size, lettering.colour, xml_text(text));
}

std::string Canvas::svg(std::string_view title) const {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' font-family='Helvetica, Arial, Liberation Sans, sans-serif' "
      "stroke-linejoin='round'>\n<title>{2}</title>\n"
      "<rect width='{0}' height='{1}' fill='#ffffff'/>\n{3}</svg>\n",
      kFigureWidth, std::ceil(bottom + 4), xml_text(title), elements_);
}

}  // namespace ridgelab::report
