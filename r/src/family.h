#pragma once

#include "outputs.h"
#include "ridgelab/misfit.h"

namespace ridgelab::r {

inline std::vector<double> doubles_of(SEXP values) {
  return cpp11::as_cpp<std::vector<double>>(values);
}

inline SEXP call_family(SEXP name) {
  const Family family = from_name<Family>(text_at(name, 0));
  return cpp11::unwind_protect([&] {
    return make::record({{"linear", make::flag(family.linear())},
                         {"binary", make::flag(family->binary)},
                         {"default_link", make::flag(family.link == family->links[0])}});
  });
}

/// Each family's `name`, and the `r_name` that R's family objects give it.
inline SEXP call_family_names() {
  const std::vector<std::string> names = names_of<Family>();
  std::vector<std::string> r_names;
  for (const std::string& name : names) {
    const Family family = from_name<Family>(name);
    r_names.emplace_back(family.quasi ? name : family->r_name);
  }
  return cpp11::unwind_protect([&] {
    return make::record({{"name", make::texts(names)}, {"r_name", make::texts(r_names)}});
  });
}

/// Whether every response is in the family's range.
inline SEXP call_accepts(SEXP name, SEXP responses, SEXP weights) {
  const Family family = from_name<Family>(text_at(name, 0));
  return cpp11::as_sexp(
      std::ranges::equal(doubles_of(responses), doubles_of(weights),
                         [&](double y, double w) { return family.accepts(y, w, false); }));
}

inline SEXP call_misfit(SEXP handle, SEXP responses, SEXP predictors) {
  const Misfit found =
      misfit(ModelHandle::get(handle).family, doubles_of(responses), doubles_of(predictors));
  return cpp11::unwind_protect([&] {
    return make::record(
        {{"pearson", make::numbers(found.pearson)}, {"deviance", make::numbers(found.deviance)}});
  });
}

}  // namespace ridgelab::r
