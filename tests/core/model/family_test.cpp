#include "data.h"

namespace ridgelab::test {
namespace {

TEST(Families, AreReadFromTheirNames) {
  EXPECT_EQ(from_name<Family>("gaussian"), Family::gaussian);
  EXPECT_EQ(from_name<Family>("binomial(link=logit)"), Family::binomial);
  EXPECT_EQ(from_name<Family>("poisson"), Family::poisson);
  for (const std::string& name : names_of<Family>())
    EXPECT_EQ(name_of(from_name<Family>(name)), name);
  EXPECT_THAT([] { from_name<Family>("poison(link=log)"); }, refused("did you mean 'poisson'"));
  EXPECT_THAT([] { from_name<Family>("poisson(link=logit)"); }, refused("only the log link"));
  EXPECT_THAT([] { from_name<Family>("poisson(power=2)"); }, refused("no argument 'power'"));
}

TEST(Families, ALinkThatTheDistributionLacksIsRefused) {
  Family family = Family::poisson;
  family.link = Link::logit;
  const Frame frame = frame_of(normals(4, 1, 1), Vector{{0, 1, 0, 1}});
  EXPECT_THAT([&] { fit(frame, of_y({}, family)); }, refused("does not take its link"));
}

}  // namespace
}  // namespace ridgelab::test
