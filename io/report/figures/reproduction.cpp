#include <array>

#include "io/report/drawing/canvas.h"
#include "io/report/figures/figures.h"
#include "io/tables/wording.h"

namespace ridgelab::report {
namespace {

Figure ours_against_printed(const Table& table) {
  const std::vector<double>& printed = table.numbers("printed");
  const std::vector<double>& ours = table.numbers("ours");
  Figure figure{table.name, io::title_of(table), "On the dashed line the two are equal."};
  const std::array keys{Key{"Differs", {kPens[1].colour, 0, "", Marker::triangle}},
                        Key{"Agrees", {kPens[0].colour, 0, "", Marker::ring}}};
  add_legend(figure.canvas, {keys[1], keys[0]});
  const Axis x = Axis::suited("Printed in the paper", printed);
  const std::vector<double> extent = extent_of({{"", ours, printed}});
  const Axis y =
      (x.kind == Axis::Kind::linear ? Axis::linear : Axis::logarithmic)("Found here", extent);
  const Plot plot(figure.canvas, x, y, 300);
  plot.guide_equality();
  for (std::size_t i = 0; i < table.rows(); ++i) {
    figure.canvas.mark(plot.at(printed[i], ours[i]), keys.at(table.numbers("agrees")[i] > 0).pen);
  }
  return figure;
}

}  // namespace

void add_reproduction_figures(Figures& figures, const Result& result) {
  for (const Table& table : result.tables) {
    if (table.find("printed") != nullptr && table.find("ours") != nullptr &&
        table.find("agrees") != nullptr && table.find("printed")->kind != Series::Kind::text) {
      figures.push_back(ours_against_printed(table));
    }
  }
}

}  // namespace ridgelab::report
