#include <algorithm>

#include "cli/command.h"
#include "cli/lists.h"
#include "io/model_file.h"
#include "ridgelab/partitions.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

using Kind = KnownColumn::Kind;

/// What the model says of the columns that it reads. How a time is written is left to the reader.
std::vector<KnownColumn> columns_of(const Model& model) {
  std::vector<KnownColumn> columns;
  std::vector<std::string> formulas;
  for (const Term& term : model.terms) {
    if (term.computed)
      formulas.push_back(term.name);
    else
      columns.push_back(
          {term.name, term.levels.empty() ? Kind::values : Kind::factor, term.levels});
  }
  if (!model.offset.empty()) {
    columns.push_back({model.offset});
    formulas.push_back(model.offset);
  }
  for (const std::string& text : formulas) {
    for (const std::string& name : formula::words_in(text)) columns.push_back({name});
  }
  if (!model.group.empty()) columns.push_back({model.group, Kind::factor});
  return columns;
}

/// The model's columns, after identifiers that are to be kept as they are spelt.
std::vector<KnownColumn> with_identifiers(const std::vector<std::string>& names,
                                          const Model& model) {
  std::vector<KnownColumn> columns = columns_of(model);
  for (const std::string& name : names) columns.insert(columns.begin(), {name, Kind::identifier});
  return columns;
}

bool reads_any(const Model& model, const std::vector<std::string>& names) {
  std::vector<KnownColumn> columns = columns_of(model);
  columns.push_back({model.time});
  return std::ranges::any_of(names, [&](const std::string& name) {
    return std::ranges::any_of(
        columns, [&](const KnownColumn& column) { return folded(column.name) == folded(name); });
  });
}

/// `notes` are the reader's.
Result predict_input(const Model& model, Input input, const PredictOptions& options,
                     std::vector<Note>& notes) {
  Chunks* chunks = input.worth_streaming();
  Result result;
  const auto stream = [&] {
    if (needs_all_rows(chunks->chunk(0), model)) return false;
    const Parts parts{chunks->count(), [&](std::ptrdiff_t part) { return chunks->chunk(part); }};
    result = predict(model, parts, options);
    return true;
  };
  if (chunks != nullptr && chunks->stream(stream)) {
    notes = chunks->notes();
    return result;
  }
  Data data = input.read_whole();
  notes = std::move(data.notes);
  return predict(model, data.frame, options);
}

class PredictCommand : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"predict",
            "Apply a saved model to new data",
            {"model.json hald.csv", "model.json hald.csv --interval prediction -o predicted.csv"}};
  }

  void declare(CLI::App& app, Context& /*context*/) override {
    app.add_option("MODEL", model_, "A file from fit --save")->type_name("")->required();
    app.add_option("DATA", data_, "A data file with the model's columns")
        ->type_name("")
        ->required();
    io::options_of(options_, Flags{app});
    add_read_options(app, read_options_);
  }

  Result run(Context& context) override {
    context.check_outputs(model_);
    const Model model = io::load_model(model_);
    options_.run = context.run();
    const Bytes bytes = Bytes::open(data_);
    const auto predict_with = [&](const Model& applied, const PredictOptions& options,
                                  std::vector<Note>& notes) {
      read_options_.known = with_identifiers(options.keep, model);
      return predict_input(applied, context.open(bytes, data_, read_options_), options, notes);
    };
    const std::vector<std::string> keep = split_lists(std::exchange(options_.keep, {}));
    const bool read_twice = reads_any(model, keep);
    if (!read_twice) options_.keep = keep;
    std::vector<Note> notes;
    Result result = predict_with(model, options_, notes);
    context.note(notes);
    if (!read_twice) return result;

    // The model has read `007` as 7. A model with no terms reads the file again, for its spelling.
    std::vector<Series> kept =
        std::move(predict_with({.coefficients = {0}}, {.keep = keep, .run = options_.run}, notes)
                      .tables[0]
                      .columns);
    std::vector<Series>& columns = result.tables[0].columns;
    columns.insert(columns.begin(), std::move_iterator(kept.begin()),
                   std::move_iterator(kept.end() - 1));
    return result;
  }

 private:
  std::string model_;
  std::string data_;
  ReadOptions read_options_;
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<PredictCommand>(); }

}  // namespace ridgelab::cli
