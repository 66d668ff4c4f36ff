#include "data.h"

namespace ridgelab::test {
namespace {

struct Size {
  Index rows, columns, classes;
};

/// Each row's class is that of its greatest noisy score.
Vector classes_for(const Matrix& x, Index classes) {
  const Matrix scores = product(x, normals(x.cols(), classes, 2)) / std::sqrt(x.cols()) +
                        normals(x.rows(), classes, 3);
  return Vector::NullaryExpr(x.rows(), [&](Index i) {
    Index best = 0;
    scores.row(i).maxCoeff(&best);
    return static_cast<double>(best);
  });
}

Analysis of_classes(int threads) {
  Analysis analysis = of_y(Scale::none, from_name<Family>("multinomial"));
  analysis.run.threads = threads;
  return analysis;
}

/// Small, wide, and too tall for the scores to be kept.
constexpr std::array kShapes{Size{203, 5, 11}, Size{37, 61, 3}, Size{17003, 63, 3}};

TEST(Multinomial, TheScoreCancelsThePenalty) {
  constexpr double k = 1.5;
  for (const auto [rows, columns, classes] : kShapes) {
    const Matrix x = normals(rows, columns, 1);
    const Vector y = classes_for(x, classes);
    const Fit found = fit(frame_of(x, y), of_classes(0), FitOptions{.method = "ridge(k=1.5)"});
    ASSERT_EQ(std::ssize(found.model.outputs), classes);
    Matrix b = column(found).reshaped(columns + 1, classes);
    const Eigen::ArrayXXd odds = product(with_ones(x), b).array().exp();
    Matrix residuals = -(odds.colwise() / odds.rowwise().sum());
    for (Index i = 0; i < rows; ++i) residuals(i, static_cast<Index>(y[i])) += 1;
    EXPECT_LT(b.rowwise().sum().norm(), 1e-12);
    b.row(0).setZero();
    EXPECT_LT((product(with_ones(x).transpose(), residuals) - k * b).norm(), 1e-9 * rows);
  }
}

TEST(Multinomial, ThreadsChangeNoBit) {
  for (const auto& [shape, method] :
       {std::pair{kShapes[0], "ridge"}, {kShapes[1], "ridge(k=cv)"}, {kShapes[2], "ridge(k=9)"}}) {
    const Matrix x = normals(shape.rows, shape.columns, 1);
    const Frame frame = frame_of(x, classes_for(x, shape.classes));
    const FitOptions options{.method = method, .intervals = Intervals::none};
    EXPECT_EQ(fit(frame, of_classes(1), options).model.coefficients,
              fit(frame, of_classes(3), options).model.coefficients);
  }
}

}  // namespace
}  // namespace ridgelab::test
