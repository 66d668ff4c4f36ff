#include "likelihoods.h"
#include "ridgelab/partitions.h"

namespace ridgelab::test {
namespace {

Parts in_parts(const Frame& frame, Index size) {
  return {ceil_div(frame.rows, size), [&frame, size](Index index) {
            Frame part = frame;
            part.rows = std::min(size, frame.rows - index * size);
            for (Column& column : part.columns) column.values += index * size;
            return part;
          }};
}

/// Sorted by a factor, so that no part has every level, and with a part that is all missing.
Frame awkward(Family family) {
  Matrix x = collinear(901, 5, 0.99, 1);
  const Vector y = response(x, family, 2);
  x.col(1).segment(200, 100).setConstant(kNaN);
  Frame frame = frame_of(x.array() + 100, y);
  add(frame, "group", Vector::LinSpaced(901, 12.9, 9).array().floor());
  add(frame, "w", normals(901, 1, 3).array().exp());
  add(frame, "o", 0.1 * normals(901, 1, 4));
  return frame;
}

TEST(Parts, GiveTheFitOfTheWhole) {
  for (const Family family : {Family::gaussian, Family::binomial, Family::poisson}) {
    const Frame frame = awkward(family);
    Analysis analysis = of_y({}, family);
    analysis.roles.factors = {"group"};
    analysis.roles.weights = "w";
    analysis.roles.offset = "o";
    analysis.folds.repeats = 2;
    for (const std::string method : {"ols", "ridge(k=auto)", "liu(d=opt)", "ridge(k=cv)"}) {
      if (method == "ridge(k=cv)" && family != Family::gaussian) continue;
      const Fit whole = fit(frame, analysis, {method});
      const Fit parted = fit(in_parts(frame, 100), analysis, {method});
      EXPECT_EQ(parted.model.coefficient_names(), whole.model.coefficient_names());
      EXPECT_LT(gap(column(parted), column(whole)), 1e-9) << name_of(family) << method;
      EXPECT_LT(gap(column(parted, "conf_low"), column(whole, "conf_low")), 1e-9);
      EXPECT_NEAR(parted.result.fact("aic"), whole.result.fact("aic"), 1e-6);
      EXPECT_EQ(parted.result.notes[0].message, whole.result.notes[0].message);
    }
  }
}

TEST(Parts, GiveTheShapeAndFirthsFitOfTheWhole) {
  const Matrix x = collinear(2000, 3, 0.9, 6);
  for (const char* name : {"negbin", "beta", "tweedie", "binomial(link=probit)"}) {
    Analysis analysis = of_y({}, from_name<Family>(name));
    Frame frame = frame_of(x, mild_response(x, analysis.family, 7));
    add(frame, "o", 0.1 * normals(2000, 1, 8));
    analysis.roles.offset = "o";
    for (const std::string method : {"ridge", "firth"}) {
      const Fit whole = fit(frame, analysis, {method});
      const Fit parted = fit(in_parts(frame, 300), analysis, {method});
      EXPECT_LT(gap(column(parted), column(whole)), 1e-7) << name << method;
      EXPECT_LT(gap(column(parted, "conf_low"), column(whole, "conf_low")), 1e-7);
      EXPECT_NEAR(parted.model.family.shape, whole.model.family.shape, 1e-7);
      EXPECT_NEAR(parted.result.fact("null_deviance"), whole.result.fact("null_deviance"), 1e-4);
    }
  }
}

TEST(Parts, NameTheRowOfTheWhole) {
  Matrix x = normals(50, 2, 5);
  x(36, 1) = kInfinity;
  const Frame frame = frame_of(x, x.col(0));
  EXPECT_THAT([&] { fit(in_parts(frame, 10), of_y()); }, refused("'x2' is inf in row 37"));
}

TEST(Parts, RefuseWhatNeedsEveryRow) {
  const Frame frame = example("longley");
  EXPECT_THAT([&] { fit(in_parts(frame, 8), {.roles = {.response = "employed"}}); },
              refused("ordered in time"));
  EXPECT_NE(needs_all_rows(frame, {.roles = {.response = "diff(gnp)", .time = "none"}}, {}), "");
  EXPECT_NE(needs_all_rows(example("hald"), of_y(), {"ridge(k=loocv)"}), "");
}

}  // namespace
}  // namespace ridgelab::test
