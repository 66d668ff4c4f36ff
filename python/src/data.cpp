#include "python/src/module.h"

namespace ridgelab::python {
namespace {

template <std::size_t Dimensions>
using Array = nb::ndarray<const double, nb::ndim<Dimensions>, nb::device::cpu>;

Column column_view(std::string name, const Array<1>& values, Column::Kind kind,
                   std::vector<std::string> levels) {
  return {.name = std::move(name),
          .kind = kind,
          .values = values.data(),
          .stride = values.stride(0),
          .levels = std::move(levels)};
}

void add_column(Frame& frame, std::string name, const Array<1>& values, Column::Kind kind,
                std::vector<std::string> levels) {
  io::check_length(frame, name, values.shape(0));
  frame.columns.push_back(column_view(std::move(name), values, kind, std::move(levels)));
}

std::optional<std::string> column_holding(const Frame& frame, std::string own,
                                          const Array<1>& values, Column::Kind kind,
                                          std::vector<std::string> levels) {
  if (std::cmp_not_equal(values.shape(0), frame.rows)) return std::nullopt;
  return io::column_holding(frame, column_view(std::move(own), values, kind, std::move(levels)));
}

template <class Number>
void add_columns(Frame& frame,
                 const nb::ndarray<const Number, nb::ndim<2>, nb::device::cpu>& values,
                 std::optional<std::vector<std::string>> names) {
  io::check_length(frame, "X", values.shape(0));
  if (names && names->size() != values.shape(1)) throw InputError("each column needs one name");
  io::add_matrix(frame, values.data(), values.stride(0), values.stride(1),
                 names ? std::move(*names) : io::default_names(values.shape(1)));
}

template <class Number>
using Packed = nb::ndarray<const Number, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

void add_sparse(Frame& frame, const Packed<std::int64_t>& starts,
                const Packed<std::int32_t>& columns, const Packed<double>& values,
                std::ptrdiff_t width, std::optional<std::vector<std::string>> names) {
  io::add_matrix(frame,
                 {static_cast<std::ptrdiff_t>(starts.size()) - 1, width, starts.data(),
                  columns.data(), values.data()},
                 static_cast<std::ptrdiff_t>(std::min(columns.size(), values.size())),
                 names ? std::move(*names) : io::default_names(width));
}

}  // namespace

void bind_data(nb::module_& module) {
  using namespace nb::literals;
  nb::enum_<Column::Kind>(module, "Kind")
      .value("number", Column::Kind::number)
      .value("date", Column::Kind::date)
      .value("text", Column::Kind::text)
      .value("factor", Column::Kind::factor);

  // A frame only views its arrays, so none may be a converted temporary, and each is kept alive.
  nb::class_<Frame>(module, "Frame")
      .def("__init__",
           [](Frame* frame, std::ptrdiff_t rows, bool drop_missing) {
             new (frame) Frame{.rows = rows, .drop_missing = drop_missing};
           })
      .def_ro("rows", &Frame::rows)
      .def("add_column", add_column, "name"_a, "values"_a.noconvert(), "kind"_a, "levels"_a,
           nb::keep_alive<1, 3>())
      .def("add_matrix", add_columns<double>, "values"_a.noconvert(), "names"_a.none(),
           nb::keep_alive<1, 2>())
      .def("add_matrix", add_columns<float>, "values"_a.noconvert(), "names"_a.none(),
           nb::keep_alive<1, 2>())
      .def("add_sparse", add_sparse, "starts"_a.noconvert(), "columns"_a.noconvert(),
           "values"_a.noconvert(), "width"_a, "names"_a.none(), nb::keep_alive<1, 2>(),
           nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>())
      .def("add_unreadable", io::add_unreadable)
      .def("column_holding", column_holding)
      .def("has", io::has_column)
      .def("name_for", io::name_for_variable);
}

}  // namespace ridgelab::python
