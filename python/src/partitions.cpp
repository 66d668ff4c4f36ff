#include "ridgelab/partitions.h"

#include "io/arguments.h"
#include "python/src/module.h"
#include "ridgelab/cgroup.h"

namespace ridgelab::python {
namespace {

using Numbers = nb::ndarray<nb::numpy, const double, nb::ndim<1>, nb::c_contig>;
using PacketState = std::pair<Numbers, std::vector<std::string>>;

nb::tuple packet_state(const Packet& packet) {
  Numbers numbers(packet.numbers.data(), {packet.numbers.size()});
  return nb::make_tuple(numbers.cast(nb::rv_policy::copy), packet.texts);
}

void restore_packet(Packet& packet, const PacketState& state) {
  const auto& [numbers, texts] = state;
  new (&packet) Packet{{numbers.data(), numbers.data() + numbers.size()}, texts};
}

Packet answer(const Frame& part, std::ptrdiff_t index, std::string_view arguments,
              const Packet& request) {
  return summarize_part(part, index,
                        io::from_arguments<io::Request<FitOptions>>(arguments).analysis, request);
}

/// What `work` makes of passes over the parts, or else why all the rows are needed at once. The GIL
/// is kept: nearly all of the time is spent waiting in `ask`, which is Python, and which gives a
/// refusal as text.
nb::object by_asking(nb::handle ask, const auto& work) {
  const auto pass = [&](Packet request) {
    const nb::object answer = ask(std::move(request));
    if (nb::isinstance<nb::str>(answer)) throw InputError(nb::cast<std::string>(answer));
    return nb::cast<Packet>(answer);
  };
  try {
    return work(pass);
  } catch (const NeedsAllRows& reason) {
    return nb::str(reason.what());
  }
}

nb::object fit_parts(const Frame& first, std::string_view arguments, nb::handle ask) {
  const auto request = io::from_arguments<io::Request<FitOptions>>(arguments);
  return by_asking(ask, [&](const auto& pass) {
    Fit fitted = fit(first, pass, request.analysis, request.options);
    return nb::make_tuple(std::move(fitted.result), std::move(fitted.model));
  });
}

nb::object diagnose_parts(const Frame& first, std::string_view arguments, nb::handle ask) {
  const auto request = io::from_arguments<io::Request<DiagnoseOptions>>(arguments);
  return by_asking(ask, [&](const auto& pass) {
    return nb::cast(diagnose(first, pass, request.analysis, request.options));
  });
}

}  // namespace

void bind_partitions(nb::module_& module) {
  nb::class_<Packet>(module, "Packet")
      .def("__getstate__", packet_state)
      .def("__setstate__", restore_packet);
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  module.def("summarize_part", answer, without_gil);
  module.def("merge_summaries", merge_summaries, without_gil);
  module.def("fit_parts", fit_parts);
  module.def("diagnose_parts", diagnose_parts);
  module.def("needs_all_rows", nb::overload_cast<const Frame&, const Model&>(needs_all_rows));
  module.def("memory_limit", [] { return cgroup_limits().memory_bytes; });
}

}  // namespace ridgelab::python
