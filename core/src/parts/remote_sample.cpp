#include "parts/remote_sample.h"

#include <numeric>

#include "linalg/decompose.h"

namespace ridgelab {
namespace {

/// Rows that are elsewhere, of which each Newton step asks a summary.
class RemoteRows : public Tall {
 public:
  RemoteRows(Design design, const Matrix& root, const Preparation& how, const Run& run, Ask ask,
             PartRequest request)
      : Tall(std::move(design), root, how, run),
        root_(root),
        ask_(std::move(ask)),
        request_(std::move(request)) {}

  [[nodiscard]] double deviance(const Vector& coefficients) const override {
    if (!layout().linear()) return pass(coefficients, Vector()).statistics.deviance;
    return (root_.leftCols(coefficients.size()) * coefficients - root_.rightCols(1)).squaredNorm();
  }

  [[nodiscard]] Vector log_det_gradient(const Vector& at, const Matrix& whitening) const override {
    PartRequest request = request_at(PartRequest::Kind::log_det, at);
    request.query.map = whitening;
    return ask_(request).sums.at(0);
  }

 private:
  [[nodiscard]] PartRequest request_at(PartRequest::Kind kind, const Vector& at) const {
    PartRequest request = request_;
    request.kind = kind;
    request.planned_rows = 0;
    request.at = at;
    request.shape = layout().family.shape;
    return request;
  }

  [[nodiscard]] Summary pass(const Vector& at, const Vector& step) const override {
    PartRequest request = request_at(PartRequest::Kind::newton_step, at);
    request.step = step;
    PartAnswer answer = ask_(request);
    return {std::move(answer.roots.at(0)), answer.statistics};
  }

  Matrix root_;
  Ask ask_;
  PartRequest request_;
};

/// Asks for the triangular factor of all the rows. Where sums would lose too many digits,
/// it asks again for reflections, as `summarize` does with rows that are at hand.
PartAnswer summary_of(PartRequest& request, const Design& first, std::optional<PartAnswer> known,
                      const Ask& ask, const Run& run) {
  PartAnswer whole = known ? std::move(*known) : ask(request);
  if (whole.sums.empty()) return whole;
  if (auto root = accurate_cholesky(cross_products_of(first.blocks(), whole.sums[0], run), run)) {
    whole.roots.push_back(std::move(*root));
    return whole;
  }
  request.planned_rows = 0;
  return ask(request);
}

/// Also gives the first part the notes of the whole.
std::unique_ptr<Decomposer> remote_rows(Dataset& first, const PartAnswer& whole,
                                        const std::vector<Note>& notes, const Analysis& analysis,
                                        const Ask& ask, const PartRequest& request) {
  first.stand_for(whole.missing, whole.totals.at(0).rows, notes);
  const Design& design = first.design();
  const Preparation how{analysis.methods.scale != Scale::none,
                        request.with_survey ? steps_of(design.layout(), whole.survey) : Vector()};
  return std::make_unique<RemoteRows>(design.without_rows(whole.totals[0]), whole.roots[0], how,
                                      analysis.run, ask, request);
}

}  // namespace

RemoteSample::RemoteSample(const Frame& first_part, SharedTerms terms, const Analysis& analysis,
                           Ask asker, catalogue::Base base)
    : ask(std::move(asker)),
      request(std::move(terms.request)),
      dataset(dataset_of(first_part, analysis, request)),
      summary(summary_of(request, dataset.design(), std::move(terms.summary), ask, analysis.run)),
      sample(remote_rows(dataset, summary, terms.notes, analysis, ask, request), analysis, base) {
  request.shape = sample.layout().family.shape;
  request.starts = {0};
  std::partial_sum(summary.counts.begin(), summary.counts.end(),
                   std::back_inserter(request.starts));
}

RowPass RemoteSample::rows() const {
  return [this](const RowQuery& query) {
    if (auto found = summary.carried.answer(query, sample.analysis().run)) return std::move(*found);
    PartRequest for_residuals = request;
    for_residuals.kind = PartRequest::Kind::residuals;
    for_residuals.query = query;
    return ask(for_residuals).residuals;
  };
}

Ask by_packets(const std::function<Packet(const Packet&)>& pass) {
  return [&pass](PartRequest request) {
    request.remote = true;
    return answer_in(pass(to_packet(std::move(request))));
  };
}

}  // namespace ridgelab
