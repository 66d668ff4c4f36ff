#pragma once

#include "io/document/json.h"
#include "values.h"

namespace ridgelab::r {

inline std::string json_at(SEXP values, R_xlen_t place);

/// Options, or a study. A vector of one value is that value, which the core takes as a list too.
inline std::string to_json(SEXP value) {
  if (Rf_isNull(value)) return "null";
  if (!Rf_isVector(value) || Rf_isFactor(value)) {
    throw InputError("an option must be text, numbers, TRUE or FALSE, or a list of those");
  }
  const bool list = TYPEOF(value) == VECSXP;
  SEXP names = list || Rf_isString(value) ? Rf_getAttrib(value, R_NamesSymbol) : R_NilValue;
  if (!Rf_isNull(names)) {
    io::json::Members members;
    for (R_xlen_t i = 0; i < Rf_xlength(value); ++i) {
      members.emplace_back(text_at(names, i), json_at(value, i));
    }
    return io::json::object(members);
  }
  const auto slice = [&](R_xlen_t first, R_xlen_t step) {
    std::vector<std::string> items;
    for (R_xlen_t i = first; i < Rf_xlength(value); i += step) items.push_back(json_at(value, i));
    return io::json::list(items);
  };
  if (!Rf_isMatrix(value)) return !list && Rf_xlength(value) == 1 ? json_at(value, 0) : slice(0, 1);
  std::vector<std::string> rows(Rf_nrows(value));
  for (R_xlen_t row = 0; row < std::ssize(rows); ++row) rows[row] = slice(row, std::ssize(rows));
  return io::json::list(rows);
}

inline std::string json_at(SEXP values, R_xlen_t place) {
  const SEXPTYPE type = TYPEOF(values);
  if (type == VECSXP) return to_json(VECTOR_ELT(values, place));
  if (type == REALSXP) return io::json::of(REAL_ELT(values, place));
  if (type == STRSXP && STRING_ELT(values, place) != NA_STRING) {
    return io::json::of(text_at(values, place));
  }
  if (type == INTSXP && INTEGER_ELT(values, place) != NA_INTEGER) {
    return io::json::of(INTEGER_ELT(values, place));
  }
  if (type == LGLSXP && LOGICAL_ELT(values, place) != NA_LOGICAL) {
    return io::json::of(LOGICAL_ELT(values, place) != 0);
  }
  throw InputError("an option cannot be NA, complex or raw");
}

}  // namespace ridgelab::r
