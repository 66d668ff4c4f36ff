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

}  // namespace ridgelab
