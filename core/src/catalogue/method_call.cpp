#include "catalogue/entries.h"
#include "formula/syntax.h"
#include "ridgelab/catalogue.h"

namespace ridgelab {

MethodCall split_method(std::string_view text) {
  const formula::Expr parsed = formula::parse(text);
  MethodCall call{parsed.name};
  for (const formula::Expr& argument : parsed.args) {
    const bool named = argument.is_call("=");
    call.arguments.emplace_back(named ? argument.args[0].name : "",
                                (named ? argument.args[1] : argument).text());
  }
  return call;
}

std::string with_defaults(std::string_view method) {
  for (const catalogue::Estimator& entry : catalogue::estimators()) {
    if (catalogue::id_of(entry.signature) == method) return std::string(entry.signature);
  }
  return std::string(method);
}

}  // namespace ridgelab
