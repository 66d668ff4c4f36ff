#include "io/tables/render.h"

#include "io/tables/writers.h"

namespace ridgelab::io {

std::string render(const Result& result, Format format, const RenderOptions& options) {
  const auto tables = chosen_tables(result, options.table);
  if (format == Format::json) return write_json(result, tables);
  if (format == Format::csv)
    return tables.empty() ? "" : write_csv(*tables.front(), options.threads);
  const Page page = lay_out(result, options);
  if (format == Format::markdown) return write_markdown(page);
  if (format == Format::latex) return write_latex(page);
  return write_text(page, options.width);
}

}  // namespace ridgelab::io
