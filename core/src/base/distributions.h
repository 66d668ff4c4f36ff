#pragma once

namespace ridgelab {

/// Infinite degrees of freedom give the normal distribution.
double t_quantile(double probability, double df);
double t_two_sided(double t, double df);
double chi_squared_quantile(double probability, double df);
double f_quantile(double probability, double df1, double df2);
double f_upper_tail(double f, double df1, double df2);
/// The quantile, at the normal point z, of the gamma distribution with mean 0, variance 1 and this
/// skewness. It takes the cube root to be normal (Wilson and Hilferty 1931).
double skewed_quantile(double z, double skewness);
double beta_cdf(double x, double a, double b);
double log_gamma(double x);
/// log(x!) - (x log(x) - x): what is left of log(x!) in the likelihood of a saturated fit.
double stirling_remainder(double x);

/// The multiple of a standard error that gives a two-sided interval. NaN if `df` is.
/// Throws for a bad level.
double interval_multiplier(double level, double df);
void check_level(double level);

}  // namespace ridgelab
