#include "cli/read/labelled/labelled.h"

#include <filesystem>

#include "cli/read/table/block.h"
#include "cli/read/table/known.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

void load_catalogue(Dataset& dataset, const std::filesystem::path& path,
                    const ReadOptions& options) {
  for (const std::filesystem::path& catalogue :
       {std::filesystem::path(path).replace_extension("sas7bcat"),
        path.parent_path() / "formats.sas7bcat"}) {
    if (std::error_code absent; !std::filesystem::is_regular_file(catalogue, absent)) continue;
    return dataset.load(Bytes::open(catalogue), Package::sas_catalogue, options.encoding);
  }
}

/// The options under which labelled variables give their codes, for `apply_labels` to name.
ReadOptions options_for_codes(const Dataset& dataset, const std::vector<const KnownColumn*>& known,
                              ReadOptions options) {
  std::vector<KnownColumn> codes;
  for (std::size_t j = 0; j < known.size(); ++j) {
    const Variable& variable = dataset.variables[j];
    if (!dataset.label_sets.contains(variable.label_set)) continue;
    if (variable.is_text) {
      options.text.push_back(variable.name);
    } else if (known[j] != nullptr && known[j]->kind == KnownColumn::Kind::factor) {
      codes.push_back({variable.name});
    }
  }
  if (options.known) options.known->insert(options.known->begin(), codes.begin(), codes.end());
  return options;
}

}  // namespace

Data read_labelled(const Bytes& bytes, Package package, const std::string& path,
                   const ReadOptions& options) {
  Dataset dataset;
  std::vector<Note> notes;
  if (package == Package::sas_transport) {
    load_transport(dataset, bytes, options, notes);
  } else {
    dataset.load(bytes, package, options.encoding);
  }
  if (package == Package::sas && path != "-") load_catalogue(dataset, path, options);
  if (dataset.variables.empty()) refuse("the file holds no table");

  std::vector<std::string> names;
  std::vector<Clock> clocks;
  const auto rows = static_cast<std::ptrdiff_t>(dataset.variables.front().size());
  for (const Variable& variable : dataset.variables) {
    if (std::ssize(variable) != rows) refuse("the file is cut short in the middle of a row");
    names.push_back(variable.name);
    const bool labelled =
        package == Package::sas && dataset.label_sets.contains(variable.label_set);
    clocks.push_back(labelled ? Clock{} : clock_of(variable.format, package));
  }

  const std::vector<const KnownColumn*> known = match_known(names, options);
  Data data =
      tabulate(names, rows, options_for_codes(dataset, known, options), [&](BlockScan& scan) {
        std::vector<RawCell> cells(names.size());
        for (std::ptrdiff_t i = 0; i < rows; ++i) {
          for (std::size_t j = 0; j < cells.size(); ++j) {
            const Variable& variable = dataset.variables[j];
            cells[j] = variable.is_text ? RawCell{.text = variable.texts[i]}
                                        : clocks[j].cell(variable.numbers[i]);
          }
          scan.add_row(cells, i + 1);
        }
      });
  std::map<std::string_view, std::size_t> places;
  for (std::size_t j = 0; j < names.size(); ++j) places.emplace(names[j], j);
  for (Column& column : data.frame.columns) {
    const auto place = places.find(column.name);
    if (place == places.end()) continue;
    const auto labels = dataset.label_sets.find(dataset.variables[place->second].label_set);
    if (labels != dataset.label_sets.end())
      apply_labels(column, data.frame.rows, labels->second, known[place->second]);
  }
  data.notes.insert(data.notes.begin(), notes.begin(), notes.end());
  return data;
}

}  // namespace ridgelab::cli
