#pragma once

#include <algorithm>
#include <cmath>
#include <cpp11/protect.hpp>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ridgelab/error.h"

/// Between R's values and the core's. R reports an error by a long jump, so whatever may fail in R
/// goes through `cpp11::safe` or `cpp11::unwind_protect`, which turn the jump into an exception.
namespace ridgelab::r {

inline SEXP item_at(SEXP list, R_xlen_t place) {
  if (TYPEOF(list) != VECSXP || place >= Rf_xlength(list)) throw InputError("the data are lost");
  return VECTOR_ELT(list, place);
}

/// NULL if the list has none of this name.
inline SEXP item_named(SEXP list, std::string_view name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (name == CHAR(STRING_ELT(names, i))) return item_at(list, i);
  }
  return R_NilValue;
}

inline std::string text_at(SEXP texts, R_xlen_t place) {
  if (TYPEOF(texts) != STRSXP || place >= Rf_xlength(texts)) throw InputError("text was expected");
  if (!ALTREP(texts)) {
    const std::string_view bytes = CHAR(STRING_ELT(texts, place));
    const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
    if (std::ranges::all_of(bytes, is_ascii)) return std::string(bytes);
  }
  return cpp11::unwind_protect([&] { return Rf_translateCharUTF8(STRING_ELT(texts, place)); });
}

inline std::vector<std::string> texts_of(SEXP texts) {
  std::vector<std::string> all;
  all.reserve(Rf_xlength(texts));
  for (R_xlen_t i = 0; i < Rf_xlength(texts); ++i) all.push_back(text_at(texts, i));
  return all;
}

/// Call these under `cpp11::unwind_protect`.
namespace make {

inline SEXP text(std::string_view value) {
  return Rf_mkCharLenCE(value.data(), static_cast<int>(value.size()), CE_UTF8);
}

inline SEXP texts(const std::vector<std::string>& values) {
  SEXP vector = PROTECT(Rf_allocVector(STRSXP, std::ssize(values)));
  for (R_xlen_t i = 0; i < std::ssize(values); ++i) SET_STRING_ELT(vector, i, text(values[i]));
  UNPROTECT(1);
  return vector;
}

inline SEXP numbers(const std::vector<double>& values) {
  SEXP vector = Rf_allocVector(REALSXP, std::ssize(values));
  std::transform(values.begin(), values.end(), REAL(vector),
                 [](double value) { return std::isnan(value) ? NA_REAL : value; });
  return vector;
}

inline SEXP scalar(std::string_view value) { return Rf_ScalarString(text(value)); }

inline SEXP flag(bool value) { return Rf_ScalarLogical(value ? 1 : 0); }

template <class Items, class Name, class Value>
SEXP named_list(const Items& items, Name name, Value value) {
  SEXP list = PROTECT(Rf_allocVector(VECSXP, std::ssize(items)));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, std::ssize(items)));
  for (R_xlen_t i = 0; const auto& item : items) {
    SET_VECTOR_ELT(list, i, std::invoke(value, item));
    SET_STRING_ELT(names, i++, text(std::invoke(name, item)));
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  UNPROTECT(2);
  return list;
}

/// An argument of `record`. It is safe from R's collector while the later ones are made.
struct Item {
  Item(const char* key, SEXP made) : name(key), value(PROTECT(made)) {}

  const char* name;
  SEXP value;
};

inline SEXP record(std::initializer_list<Item> items) {
  SEXP list = named_list(items, &Item::name, &Item::value);
  UNPROTECT(static_cast<int>(items.size()));
  return list;
}

}  // namespace make
}  // namespace ridgelab::r
