#include <algorithm>

#include "cli/command.h"
#include "cli/read/cells/cell.h"
#include "io/model_file.h"
#include "ridgelab/partitions.h"

namespace ridgelab::cli {
namespace {

/// Read as a number, the level "1.10" would become "1.1", which may be another.
bool is_lost_as_a_number(const std::string& level) {
  const Meaning meaning = interpret({.text = level});
  return is_number(meaning.form) &&
         level != Cell{.type = Cell::Type::number, .value = meaning.usual}.spelling();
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
    add_choice<Band>(app, "--interval", options_.interval,
                     "For the mean, or for a new observation");
    app.add_option("--level", options_.level, "Its level (default: 0.95)")->type_name("SHARE");
    app.add_flag("--link", options_.link, "Predict on the link scale");
    add_read_options(app, read_options_);
  }

  Result run(Context& context) override {
    context.check_outputs(model_);
    const Model model = io::load_model(model_);
    for (const Term& term : model.terms) {
      if (!term.levels.empty()) read_options_.mixed.push_back(term.name);
      if (std::ranges::any_of(term.levels, is_lost_as_a_number))
        read_options_.text.push_back(term.name);
    }
    options_.run = context.run();
    Input input = context.open(data_, read_options_);
    Chunks* chunks = input.worth_streaming();
    Result result;
    const auto stream = [&] {
      if (needs_all_rows(chunks->chunk(0), model)) return false;
      const Parts parts{chunks->count(), [&](std::ptrdiff_t part) { return chunks->chunk(part); }};
      result = predict(model, parts, options_);
      return true;
    };
    if (chunks == nullptr || !chunks->stream(stream))
      return predict(model, context.read(std::move(input)), options_);
    context.note(chunks->notes());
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
