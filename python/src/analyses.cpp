#include "io/arguments.h"
#include "python/src/module.h"
#include "ridgelab/catalogue.h"

namespace ridgelab::python {
namespace {

template <class Options, class Command>
auto analyse(const Command& command, const Frame& data, io::Request<Options> request,
             nb::handle progress) {
  return released(request.analysis.run, progress,
                  [&] { return command(data, request.analysis, request.options); });
}

}  // namespace

void bind_analyses(nb::module_& module) {
  module.def("methods", methods);
  module.def("fit", [](const Frame& data, std::string_view arguments, nb::handle progress) {
    Fit fitted =
        analyse(fit, data, io::from_arguments<io::Request<FitOptions>>(arguments), progress);
    return std::pair(std::move(fitted.result), std::move(fitted.model));
  });
  module.def("path", [](const Frame& data, std::string_view arguments, nb::handle progress) {
    return analyse(path, data, io::from_arguments<io::Request<PathOptions>>(arguments), progress);
  });
  module.def("diagnose", [](const Frame& data, std::string_view arguments, nb::handle progress) {
    return analyse(diagnose, data, io::from_arguments<io::Request<DiagnoseOptions>>(arguments),
                   progress);
  });
  module.def(
      "compare",
      [](const Frame& data, std::optional<Frame> test, std::string_view arguments,
         nb::handle progress) {
        auto request = io::from_arguments<io::Request<CompareOptions>>(arguments);
        request.options.test_data = std::move(test);
        return analyse(compare, data, std::move(request), progress);
      },
      nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("predict", [](const Model& model, const Frame& data, std::string_view arguments,
                           nb::handle progress) {
    auto options = io::from_arguments<PredictOptions>(arguments);
    return released(options.run, progress, [&] { return predict(model, data, options); });
  });
}

}  // namespace ridgelab::python
