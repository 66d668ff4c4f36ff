#pragma once

#include <cpp11.hpp>
#include <cpp11/declarations.hpp>
#include <string>
#include <string_view>

// clang-format off
#include <R_ext/Rdynload.h>
#include <R_ext/Altrep.h>
// clang-format on

#include "values.h"

namespace ridgelab::r {

/// Keeps a C++ value in an R object. A bare external pointer would come back from `saveRDS` or a
/// parallel worker empty, so this is an ALTREP vector that serialises as the value's stored form.
template <class T, std::string (*store)(const T&), T (*restore)(std::string_view),
          std::size_t (*bytes)(const T&)>
class Handle {
 public:
  static void declare(const char* name, DllInfo* library) {
    type_ = R_make_altraw_class(name, "ridgelab", library);
    R_set_altrep_Length_method(type_, [](SEXP) -> R_xlen_t { return 0; });
    R_set_altvec_Dataptr_method(type_, [](SEXP, Rboolean) -> void* { return &type_; });
    R_set_altrep_Duplicate_method(type_, [](SEXP handle, Rboolean) { return handle; });
    R_set_altrep_Serialized_state_method(type_, serialize);
    R_set_altrep_Unserialize_method(type_, unserialize);
  }

  /// Call it under `cpp11::unwind_protect`. R collects garbage when its own heap grows, so a raw
  /// vector that is never touched stands there for the memory that the value holds.
  static SEXP wrap(T&& value) {
    SEXP ballast = PROTECT(Rf_allocVector(RAWSXP, static_cast<R_xlen_t>(bytes(value))));
    SEXP pointer = PROTECT(R_MakeExternalPtr(nullptr, R_NilValue, R_NilValue));
    R_RegisterCFinalizer(pointer,
                         [](SEXP dead) { delete static_cast<T*>(R_ExternalPtrAddr(dead)); });
    R_SetExternalPtrAddr(pointer, new T(std::move(value)));
    SEXP handle = R_new_altrep(type_, pointer, ballast);
    UNPROTECT(2);
    return handle;
  }

  static SEXP of(T value) {
    return cpp11::unwind_protect([&] { return wrap(std::move(value)); });
  }

  static const T& get(SEXP handle) {
    if (!ALTREP(handle) || !R_altrep_inherits(handle, type_)) {
      throw InputError("this is no ridgelab object, or it was saved with version = 2");
    }
    return *static_cast<const T*>(R_ExternalPtrAddr(R_altrep_data1(handle)));
  }

 private:
  static SEXP serialize(SEXP handle) {
    BEGIN_CPP11
    return cpp11::as_sexp(store(get(handle)));
    END_CPP11
  }

  static SEXP unserialize(SEXP /*type*/, SEXP state) {
    BEGIN_CPP11
    return of(restore(text_at(state, 0)));
    END_CPP11
  }

  static inline R_altrep_class_t type_;
};

}  // namespace ridgelab::r
