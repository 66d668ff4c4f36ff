#include "ridgelab/fit.h"

#include <utility>

#include "cli/commands/analysis.h"
#include "io/model_file.h"
#include "io/saving.h"
#include "ridgelab/partitions.h"
#include "ridgelab/validate.h"

namespace ridgelab::cli {
namespace {

class FitCommand : public AnalysisCommand {
 public:
  [[nodiscard]] Help help() const override {
    return {"fit",
            "Fit one model",
            {"longley.csv -y employed", "longley.csv -y employed --drop year --report fit.html",
             "hald.csv -y y -m 'ridge(k=hkb)' --save model.json",
             "longley.csv -y 'log(employed)' -x 'log(gnp),year' -o fit.xlsx",
             "hald.csv -y y --rule 'mine=p*s2/sum(alpha^2)' -m 'ridge(k=mine)'"}};
  }

  void declare(CLI::App& app, Context& context) override {
    io::options_of(options_, Flags{app});
    add_destination(app, "--save", context.save, "Save the model as JSON, for predict");
    declare_data(app)->required();
    declare_methods(app);
  }

 private:
  Result analyse(const Frame& data, const Analysis& analysis, Context& context) override {
    FitOptions options = options_for(context);
    report::Request& report = context.output.report;
    if (!report.wanted() || options.intervals == Intervals::none)
      return finish(fit(data, analysis, options), context);
    const bool shown = std::exchange(options.residuals, true);
    Result result = finish(fit(data, analysis, options), context);
    report.background.residuals = result.table("residuals");
    std::erase_if(result.tables,
                  [&](const Table& table) { return table.name == "residuals" && !shown; });
    report::add_path(report.background, result, data, analysis);
    return result;
  }

  std::optional<Result> analyse_chunks(Chunks& chunks, Context& context) override {
    const FitOptions options = options_for(context);
    Fit fitted;
    std::exception_ptr mistake;
    const bool streamed = chunks.stream([&] {
      const Frame first = chunks.chunk(0);
      const Analysis analysis = analysis_of(first);
      try {
        validate(first, analysis, options);
      } catch (const InputError&) {
        // Thrown from here, it would wait for the whole file to be checked.
        mistake = std::current_exception();
        return false;
      }
      // A report's figures show every row, and a GLM would parse the file at each Newton step.
      if (context.output.report.wanted() || !analysis.family.linear()) return false;
      const Parts parts{chunks.count(), [&](std::ptrdiff_t part) { return chunks.chunk(part); }};
      try {
        fitted = fit(parts, analysis, options);
      } catch (const NeedsAllRows&) {
        return false;
      }
      return true;
    });
    if (mistake) {
      context.note(chunks.notes());
      std::rethrow_exception(mistake);
    }
    if (!streamed) return std::nullopt;
    return finish(std::move(fitted), context);
  }

  [[nodiscard]] FitOptions options_for(const Context& context) const {
    FitOptions options = options_;
    options.residuals |= context.output.render.table == "residuals";
    options.covariance |= context.output.render.table.ends_with("covariance");
    options.ratios |= context.output.render.table == "ratios";
    return options;
  }

  static Result finish(Fit fitted, const Context& context) {
    if (!context.save.empty()) {
      io::save_or_note(fitted.result, [&] { io::save_model(context.save, fitted.model); });
    }
    return std::move(fitted.result);
  }

  FitOptions options_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace ridgelab::cli
