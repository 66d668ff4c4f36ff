#include "data.h"

namespace ridgelab::test {
namespace {

TEST(Families, AreReadFromTheirNames) {
  EXPECT_EQ(from_name<Family>("gaussian"), Family::gaussian);
  EXPECT_EQ(from_name<Family>("binomial(link=logit)"), Family::binomial);
  EXPECT_EQ(from_name<Family>("poisson"), Family::poisson);
  for (const std::string& name : names_of<Family>())
    EXPECT_EQ(name_of(from_name<Family>(name)), name == "tweedie" ? "tweedie(power=1.5)" : name);
  for (const std::string name : {"quasibinomial(link=probit)", "negbin(link=identity, theta=0.1)"})
    EXPECT_EQ(name_of(from_name<Family>(name)), name);
  EXPECT_THAT([] { from_name<Family>("tweedie(power=2)"); }, refused("above 1 and below 2"));
  EXPECT_THAT([] { from_name<Family>("negbin(theta=0)"); }, refused("a positive number"));
  EXPECT_THAT([] { from_name<Family>("quasigamma"); }, refused("unknown family"));
  EXPECT_THAT([] { from_name<Family>("poison(link=log)"); }, refused("did you mean 'poisson'"));
  EXPECT_THAT([] { from_name<Family>("poisson(link=logit)"); },
              refused("takes the log or identity link"));
  EXPECT_THAT([] { from_name<Family>("poisson(power=2)"); }, refused("no argument 'power'"));
}

TEST(Families, AResponseOutOfRangeNamesItsRowAndTheFamiliesThatTakeIt) {
  const auto fitted = [](const char* family, const Vector& y) {
    return [=] { fit(frame_of(normals(4, 1, 1), y), of_y({}, from_name<Family>(family))); };
  };
  EXPECT_THAT(fitted("gamma", Vector{{2.5, 0, 1, 3}}),
              refused("is 0 in row 2; the quasipoisson and tweedie families"));
  EXPECT_THAT(fitted("beta", Vector{{0.2, 0.5, 1, 0.4}}), refused("is 1 in row 3; the"));
  EXPECT_THAT(fitted("beta", Vector{{0.2, 0.5, 1, 0.4}}), refused("quasibinomial"));
  EXPECT_THAT(fitted("negbin", Vector{{1, 2, 3, -1}}),
              refused("is -1 in row 4; the gaussian family"));
  EXPECT_THAT(fitted("inverse_gaussian", Vector{{0, 2, 3, 1}}), refused("an inverse Gaussian"));
}

TEST(Families, ALinkThatTheDistributionLacksIsRefused) {
  Family family = Family::poisson;
  family.link = Link::logit;
  const Frame frame = frame_of(normals(4, 1, 1), Vector{{0, 1, 0, 1}});
  EXPECT_THAT([&] { fit(frame, of_y({}, family)); }, refused("does not take its link"));
}

}  // namespace
}  // namespace ridgelab::test
