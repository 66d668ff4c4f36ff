#include "io/document/json.h"
#include "python/src/module.h"

namespace ridgelab::python {
namespace {

constexpr int deepest = 16;

std::string_view text_of(nb::handle text) {
  Py_ssize_t size = 0;
  const char* first = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (first == nullptr) throw nb::python_error();
  return {first, static_cast<std::size_t>(size)};
}

std::string to_json(nb::handle value, int depth);

std::string table_to_json(const nb::dict& table, int depth) {
  io::json::Members members;
  members.reserve(table.size());
  for (const auto& [key, item] : table) {
    if (!item.is_none()) members.emplace_back(text_of(nb::str(key)), to_json(item, depth + 1));
  }
  return io::json::object(members);
}

std::string to_json(nb::handle value, int depth) {
  if (depth > deepest) throw InputError("an option is nested too deeply");
  if (value.is_none()) return "null";
  if (nb::isinstance<nb::str>(value)) return io::json::of(text_of(value));
  if (nb::isinstance<nb::bool_>(value)) return io::json::of(nb::cast<bool>(value));
  if (nb::isinstance<nb::int_>(value)) return std::string(text_of(nb::str(nb::int_(value))));
  if (nb::isinstance<nb::float_>(value)) return io::json::of(nb::cast<double>(value));
  if (nb::isinstance<nb::dict>(value)) return table_to_json(nb::borrow<nb::dict>(value), depth);
  if (nb::hasattr(value, "__fspath__")) return to_json(value.attr("__fspath__")(), depth + 1);
  if (nb::hasattr(value, "__array__")) {
    return to_json(value.attr("__array__")().attr("tolist")(), depth + 1);
  }
  if (nb::hasattr(value, "keys")) return to_json(nb::dict().type()(value), depth);
  if (PySequence_Check(value.ptr()) == 0) {
    const std::string type(text_of(value.type().attr("__name__")));
    throw nb::type_error(("an option cannot be a " + type).c_str());
  }
  std::vector<std::string> items;
  for (const nb::handle item : value) items.push_back(to_json(item, depth + 1));
  return io::json::list(items);
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::class_<Family>(module, "Family")
      .def("__init__", [](Family* self,
                          const std::string& name) { new (self) Family(from_name<Family>(name)); })
      .def_prop_ro("linear", &Family::linear)
      .def_ro("quasi", &Family::quasi)
      .def_prop_ro("binary", [](const Family& family) { return family->binary; })
      .def_prop_ro("positive", [](const Family& family) { return !family->accepts(-1, 1, true); });
  module.def("to_json", [](nb::handle options) { return to_json(options, 0); });
}

}  // namespace ridgelab::python
