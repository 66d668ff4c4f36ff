#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/numbers.h"
#include "ridgelab/frame.h"
#include "ridgelab/model.h"
#include "ridgelab/options.h"

namespace ridgelab {

/// The columns that an analysis uses, found by name or computed.
struct Variables {
  struct Predictor {
    Column column;
    bool computed = false;
    bool penalized = true;
  };
  std::vector<Predictor> predictors;
  std::optional<Column> response, weights, offset;
  /// What orders the rows, and whether the user named it.
  std::optional<Column> time;
  bool time_given = false;
  /// Every row of the frame by time; empty without one.
  std::vector<Index> order;
  /// The clusters, or a panel's units, as a factor.
  std::optional<Column> group;
  /// The fold that the user gave each row.
  std::optional<Column> fold;
  /// These are some rows of a larger data set, so a level that is absent here still counts.
  bool part = false;
};

/// Notes say which columns the default choice of predictors left out.
Variables assign_roles(const Frame& frame, const Analysis& analysis, std::vector<Note>& notes);

/// A column of this name, or else the formula computed over the frame.
Column column_or_formula(const Frame& frame, const std::string& text,
                         const std::vector<Index>& order);

/// The rows by the values of a column, missing ones last.
std::vector<Index> order_by(const Column& column, Index rows);

/// The same column, with a level for each of its values.
Column as_factor(const Column& column, Index rows);

/// Whether the text is a formula that uses a row's neighbours.
bool looks_back(const Frame& frame, const std::string& text);

}  // namespace ridgelab
