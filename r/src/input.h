#pragma once

#include <array>
#include <cpp11/function.hpp>
#include <cpp11/list.hpp>
#include <string_view>

#include "io/host.h"
#include "options.h"
#include "ridgelab/fit.h"

namespace ridgelab::r {

/// An input of R/input.R, as a frame that views R's memory and the arguments that name its columns.
class Input {
 public:
  explicit Input(SEXP input) {
    SEXP columns = item_at(input, 0);
    SEXP blocks = item_at(columns, 0);
    frame_.rows = cpp11::as_cpp<int>(item_at(columns, 2));
    frame_.drop_missing = cpp11::as_cpp<bool>(item_at(columns, 3));
    for (R_xlen_t i = 0; i < Rf_xlength(blocks); ++i) {
      SEXP block = item_at(blocks, i);
      SEXP labels = item_at(item_at(columns, 1), i);
      add_block(block, Rf_isNull(labels) ? io::default_names(width_of(block)) : texts_of(labels));
    }
    if (SEXP context = item_named(columns, "context"); !Rf_isNull(context)) {
      beside_ = texts_of(context);
    }
    matches_values_ = !Rf_isNull(item_named(input, "by_value"));
    read_arguments(item_at(input, 1));
    SEXP notes = item_named(input, "notes");
    for (R_xlen_t i = 0; i < Rf_xlength(notes); ++i) {
      notes_.push_back(
          {text_at(Rf_getAttrib(notes, R_NamesSymbol), i), text_at(item_at(notes, i), 0)});
    }
  }

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] std::string arguments() const { return io::json::object(arguments_); }

  /// Keeps the columns that only tell the time or the group from being predictors.
  void set_aside(Roles& roles) const {
    roles.drop.insert(roles.drop.end(), beside_.begin(), beside_.end());
  }

  /// Puts first the notes on what R did to the rows, so that every export has them.
  void add_notes(Result& result) const {
    result.notes.insert(result.notes.begin(), notes_.begin(), notes_.end());
  }
  void add_notes(Fit& fit) const { add_notes(fit.result); }

 private:
  static bool is_sparse(SEXP block) { return Rf_isS4(block) && Rf_inherits(block, "dgRMatrix"); }

  static SEXP slot(SEXP object, const char* name) {
    return cpp11::safe[R_do_slot](object, Rf_install(name));
  }

  static std::size_t width_of(SEXP block) {
    if (is_sparse(block)) return INTEGER_ELT(slot(block, "Dim"), 1);
    return Rf_isMatrix(block) ? Rf_ncols(block) : 1;
  }

  static bool is_variable(std::string_view key, SEXP value) {
    constexpr std::array roles{"response", "weights", "offset", "time", "group", "fold_column"};
    const bool is_name = Rf_isString(value) && Rf_xlength(value) == 1;
    return !is_name && std::ranges::find(roles, key) != roles.end();
  }

  void read_arguments(SEXP arguments) {
    SEXP keys = Rf_getAttrib(arguments, R_NamesSymbol);
    arguments_.reserve(Rf_xlength(arguments));
    for (R_xlen_t i = 0; i < Rf_xlength(arguments); ++i) {
      SEXP value = item_at(arguments, i);
      if (Rf_isNull(value)) continue;
      const std::string key = text_at(keys, i);
      if (key.empty()) throw InputError("options must be given by name");
      if (std::ranges::count(arguments_, key, &io::json::Members::value_type::first) > 0) {
        throw InputError("'" + key + "' is given twice");
      }
      arguments_.emplace_back(
          key, is_variable(key, value) ? io::json::of(add_variable(key, value)) : to_json(value));
    }
  }

  /// The values may come under their own name, as the one column of a list or a data frame.
  std::string add_variable(const std::string& role, SEXP values) {
    std::string own;
    SEXP names = TYPEOF(values) == VECSXP ? Rf_getAttrib(values, R_NamesSymbol) : R_NilValue;
    if (Rf_xlength(names) == 1) {
      own = text_at(names, 0);
      values = item_at(values, 0);
    }
    std::string name = io::name_for_variable(frame_, role, own);
    if (width_of(values) != 1 || Rf_inherits(values, "data.frame")) {
      throw InputError("'" + name + "' must have one value a row");
    }
    add_block(Rf_isLogical(values) ? as_doubles(values) : values, {name});
    if (role == "response") return name;
    if (matches_values_) {
      Column variable = frame_.columns.back();
      variable.name = own;
      const auto column = io::column_holding(frame_, variable);
      if (column && *column != name) {
        frame_.columns.pop_back();
        return *column;
      }
    }
    if (role == "time" || role == "group") beside_.push_back(name);
    return name;
  }

  SEXP as_doubles(SEXP values) {
    return converted_.emplace_back(cpp11::safe[Rf_coerceVector](values, REALSXP));
  }

  SEXP as_block(SEXP values) {
    if (TYPEOF(values) == REALSXP && !Rf_isObject(values)) return values;
    if (TYPEOF(values) == INTSXP && !Rf_isObject(values)) return as_doubles(values);
    return converted_.emplace_back(cpp11::package("ridgelab")["as_block"](values));
  }

  void add_sparse(SEXP matrix, std::vector<std::string> names) {
    SEXP pointers = slot(matrix, "p");
    SEXP columns = slot(matrix, "j");
    SEXP values = slot(matrix, "x");
    const int* first = cpp11::safe[INTEGER_RO](pointers);
    const auto starts =
        std::make_shared<const std::vector<std::int64_t>>(first, first + Rf_xlength(pointers));
    SparseRows rows{std::ssize(*starts) - 1,
                    std::ssize(names),
                    starts->data(),
                    cpp11::safe[INTEGER_RO](columns),
                    cpp11::safe[REAL_RO](values),
                    starts};
    io::add_matrix(frame_, std::move(rows), std::min(Rf_xlength(columns), Rf_xlength(values)),
                   std::move(names));
  }

  void add_block(SEXP values, std::vector<std::string> names) {
    if (names.size() != width_of(values)) throw InputError("each column needs one name");
    if (names.empty()) return;
    if (is_sparse(values)) return add_sparse(values, std::move(names));
    SEXP block = as_block(values);
    if (TYPEOF(block) != REALSXP) return io::add_unreadable(frame_, names[0]);
    io::check_length(frame_, names[0], Rf_xlength(block) / names.size());
    const double* first = ALTREP(block) ? cpp11::safe[REAL_RO](block) : REAL_RO(block);
    io::add_matrix(frame_, first, 1, frame_.rows, std::move(names));

    static SEXP kind_symbol = Rf_install("ridgelab_kind");
    SEXP kind = Rf_getAttrib(block, kind_symbol);
    if (Rf_isNull(kind)) return;
    Column& column = frame_.columns.back();
    const std::string name = text_at(kind, 0);
    column.kind = name == "date"   ? Column::Kind::date
                  : name == "text" ? Column::Kind::text
                                   : Column::Kind::factor;
    column.levels = texts_of(Rf_getAttrib(block, R_LevelsSymbol));
  }

  Frame frame_;
  io::json::Members arguments_;
  std::vector<Note> notes_;
  std::vector<std::string> beside_;
  /// Whether a variable that equals a column is that column, as `data$w` is in a data frame.
  bool matches_values_ = false;
  std::vector<cpp11::sexp> converted_;
};

}  // namespace ridgelab::r
