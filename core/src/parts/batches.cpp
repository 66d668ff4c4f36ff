#include "parts/batches.h"

#include <cmath>
#include <unordered_map>

namespace ridgelab {
namespace {

/// One column of several parts. Levels are in the order in which the parts first list them.
class JoinedColumn {
 public:
  void reserve(Index rows) { values_.reserve(rows); }

  void add(const Column& more, Index rows) {
    if (values_.empty() || !more.levels.empty()) kind_ = more.kind;
    if (fault_.empty()) fault_ = more.fault;
    name_ = more.name;
    std::vector<double> places;
    for (const std::string& label : more.levels) {
      const auto [place, added] = codes_.try_emplace(label, static_cast<double>(levels_.size()));
      if (added) levels_.push_back(label);
      places.push_back(place->second);
    }
    for (Index row = 0; row < rows; ++row) {
      const double value = more[row];
      values_.push_back(
          places.empty() || std::isnan(value) ? value : places.at(static_cast<std::size_t>(value)));
    }
  }

  Column finish() {
    Column column = Column::of(name_, std::move(values_), std::move(levels_), kind_);
    column.fault = fault_;
    return column;
  }

 private:
  std::string name_, fault_;
  Column::Kind kind_ = Column::Kind::number;
  std::vector<double> values_;
  std::vector<std::string> levels_;
  std::unordered_map<std::string, double> codes_;
};

Frame joined(const Parts& parts, Index first, Index end) {
  Frame all;
  std::vector<JoinedColumn> columns;
  for (Index index = first; index < end; ++index) {
    const Frame part = parts.read(index);
    columns.resize(part.columns.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      // Parts differ a little in length.
      if (index == first) columns[j].reserve((part.rows + part.rows / 8) * (end - first));
      columns[j].add(part.columns[j], part.rows);
    }
    all.rows += part.rows;
    all.drop_missing = part.drop_missing;
  }
  for (JoinedColumn& column : columns) all.columns.push_back(column.finish());
  return all;
}

}  // namespace

Parts in_batches(const Parts& parts, Index size) {
  if (size <= 1) return parts;
  return {ceil_div(parts.count, size), [&parts, size](Index batch) {
            return joined(parts, batch * size, std::min(parts.count, (batch + 1) * size));
          }};
}

}  // namespace ridgelab
