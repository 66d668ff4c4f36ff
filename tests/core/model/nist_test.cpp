// The eleven linear regressions of the Statistical Reference Datasets, which the US National
// Institute of Standards and Technology publishes with certified values. The data is due to
// Filippelli, Eberhardt, Norris and Pontius of NIST, to Longley (1967) and to Wampler (1970).
// The digits asked for are those in docs/methods.md.

#include <cmath>

#include "data.h"

namespace ridgelab::test {
namespace {

/// The correct digits of the worst coefficient, to a tenth, and at most the 15 that are certified.
double correct_digits(const Frame& frame, const Analysis& analysis, const Vector& certified) {
  const Vector found = column(fit(frame, analysis, {"ols"}));
  if (found.size() != certified.size() || !found.allFinite()) return 0;
  const double error = (found - certified).cwiseQuotient(certified).cwiseAbs().maxCoeff();
  return std::round(-10 * std::log10(std::max(error, 1e-15))) / 10;
}

/// Columns x, x^2, ...
Matrix powers_of(const Vector& x, Index degree) {
  return Matrix::NullaryExpr(x.size(), degree,
                             [&](Index i, Index j) { return std::pow(x[i], j + 1); });
}

double polynomial_digits(const Vector& x, const Vector& y, const Vector& certified) {
  return correct_digits(frame_of(powers_of(x, certified.size() - 1), y), of_y(), certified);
}

double digits_through_origin(const Vector& x, const Vector& y, double certified) {
  Analysis analysis = of_y();
  analysis.roles.intercept = false;
  return correct_digits(frame_of(x, y), analysis, Vector::Constant(1, certified));
}

TEST(Nist, Filip) {
  const Vector x{
      {-6.860120914, -4.324130045, -4.358625055, -4.358426747, -6.955852379, -6.661145254,
       -6.355462942, -6.118102026, -7.115148017, -6.815308569, -6.519993057, -6.204119983,
       -5.853871964, -6.109523091, -5.79832982,  -5.482672118, -5.171791386, -4.851705903,
       -4.517126416, -4.143573228, -3.709075441, -3.499489089, -6.300769497, -5.953504836,
       -5.642065153, -5.031376979, -4.680685696, -4.329846955, -3.928486195, -8.56735134,
       -8.363211311, -8.107682739, -7.823908741, -7.522878745, -7.218819279, -6.920818754,
       -6.628932138, -6.323946875, -5.991399828, -8.781464495, -8.663140179, -8.473531488,
       -8.247337057, -7.971428747, -7.676129393, -7.352812702, -7.072065318, -6.774174009,
       -6.478861916, -6.159517513, -6.835647144, -6.53165267,  -6.224098421, -5.910094889,
       -5.598599459, -5.290645224, -4.974284616, -4.64454848,  -4.290560426, -3.885055584,
       -3.408378962, -3.13200249,  -8.726767166, -8.66695597,  -8.511026475, -8.165388579,
       -7.886056648, -7.588043762, -7.283412422, -6.995678626, -6.691862621, -6.392544977,
       -6.067374056, -6.684029655, -6.378719832, -6.065855188, -5.752272167, -5.132414673,
       -4.811352704, -4.098269308, -3.66174277,  -3.2644011}};
  const Vector y{{0.8116, 0.9072, 0.9052, 0.9039, 0.8053, 0.8377, 0.8667, 0.8809, 0.7975, 0.8162,
                  0.8515, 0.8766, 0.8885, 0.8859, 0.8959, 0.8913, 0.8959, 0.8971, 0.9021, 0.909,
                  0.9139, 0.9199, 0.8692, 0.8872, 0.89,   0.891,  0.8977, 0.9035, 0.9078, 0.7675,
                  0.7705, 0.7713, 0.7736, 0.7775, 0.7841, 0.7971, 0.8329, 0.8641, 0.8804, 0.7668,
                  0.7633, 0.7678, 0.7697, 0.77,   0.7749, 0.7796, 0.7897, 0.8131, 0.8498, 0.8741,
                  0.8061, 0.846,  0.8751, 0.8856, 0.8919, 0.8934, 0.894,  0.8957, 0.9047, 0.9129,
                  0.9209, 0.9219, 0.7739, 0.7681, 0.7665, 0.7703, 0.7702, 0.7761, 0.7809, 0.7961,
                  0.8253, 0.8602, 0.8809, 0.8301, 0.8664, 0.8834, 0.8898, 0.8964, 0.8963, 0.9074,
                  0.9119, 0.9228}};
  const Vector certified{{-1467.4896142298, -2772.17959193342, -2316.37108160893, -1127.97394098372,
                          -354.478233703349, -75.1242017393757, -10.8753180355343,
                          -1.06221498588947, -0.0670191154593408, -0.00246781078275479,
                          -4.02962525080404e-05}};
  EXPECT_GE(polynomial_digits(x, y, certified), 7.6);
}

TEST(Nist, Longley) {
  const Vector certified{{-3482258.63459582, 15.0618722713733, -0.035819179292591,
                          -2.02022980381683, -1.03322686717359, -0.0511041056535807,
                          1829.15146461355}};
  EXPECT_GE(correct_digits(example("longley"), {.roles = {.response = "employed"}}, certified),
            14.6);
}

TEST(Nist, NoInt1) {
  EXPECT_GE(digits_through_origin(Vector::LinSpaced(11, 60, 70), Vector::LinSpaced(11, 130, 140),
                                  2.07438016528926),
            14.7);
}

TEST(Nist, NoInt2) {
  EXPECT_GE(digits_through_origin(Vector{{4, 5, 6}}, Vector{{3, 4, 4}}, 0.727272727272727), 15.0);
}

TEST(Nist, Norris) {
  const Vector x{{0.2, 337.4, 118.2, 884.6, 10.1,  226.5, 666.3, 996.3, 448.6, 777,   558.2, 0.4,
                  0.6, 775.5, 666.9, 338,   447.5, 11.6,  556,   228.1, 995.8, 887.6, 120.2, 0.3,
                  0.3, 556.8, 339.1, 887.2, 999,   779,   11.1,  118.3, 229.2, 669.1, 448.9, 0.5}};
  const Vector y{{0.1, 338.8, 118.1, 888,   9.2,   228.1, 668.5, 998.5, 449.1, 778.9, 559.2, 0.3,
                  0.1, 778.1, 668.8, 339.3, 448.9, 10.8,  557.7, 228.3, 998,   888.8, 119.6, 0.3,
                  0.6, 557.6, 339.3, 888,   998.5, 778.9, 10.2,  117.6, 228.9, 668.4, 449.2, 0.2}};
  EXPECT_GE(polynomial_digits(x, y, Vector{{-0.262323073774029, 1.00211681802045}}), 14.1);
}

TEST(Nist, Pontius) {
  const Vector x = Vector::LinSpaced(20, 150000, 3000000).replicate(2, 1);
  const Vector y{{0.11019, 0.21956, 0.32949, 0.43899, 0.54803, 0.65694, 0.76562, 0.87487,
                  0.98292, 1.09146, 1.20001, 1.30822, 1.41599, 1.52399, 1.63194, 1.73947,
                  1.84646, 1.95392, 2.06128, 2.16844, 0.11052, 0.22018, 0.32939, 0.43886,
                  0.54798, 0.65739, 0.76596, 0.87474, 0.983,   1.0915,  1.20004, 1.30818,
                  1.41613, 1.52408, 1.63159, 1.73965, 1.84696, 1.95445, 2.06177, 2.16829}};
  const Vector certified{{0.000673565789473684, 7.32059160401003e-07, -3.16081871345029e-15}};
  EXPECT_GE(polynomial_digits(x, y, certified), 13.5);
}

TEST(Nist, Wampler1345) {
  // y = 1 + x + ... + x^5, plus a multiple of residuals that are orthogonal to every quintic.
  const Vector x = Vector::LinSpaced(21, 0, 20);
  const Vector quintic = powers_of(x, 5).rowwise().sum().array() + 1;
  const Vector residuals{{759,   -2048, 2048,  -2048, 2523,  -2048, 2048,
                          -2048, 1838,  -2048, 2048,  -2048, 1838,  -2048,
                          2048,  -2048, 2523,  -2048, 2048,  -2048, 759}};
  for (const double multiple : {0, 1, 100, 10000})
    EXPECT_GE(polynomial_digits(x, quintic + multiple * residuals, Vector::Ones(6)), 15.0)
        << multiple;
}

TEST(Nist, Wampler2) {
  // y = 1 + x / 10 + ... + (x / 10)^5, summed in whole numbers so that it is rounded once.
  const Vector x = Vector::LinSpaced(21, 0, 20);
  const Vector whole{{100000, 10000, 1000, 100, 10, 1}};
  EXPECT_GE(polynomial_digits(x, with_ones(powers_of(x, 5)) * whole / 1e5, whole / 1e5), 13.2);
}

}  // namespace
}  // namespace ridgelab::test
