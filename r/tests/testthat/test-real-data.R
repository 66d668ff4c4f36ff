# Public data sets on which a textbook's errors mislead, against sandwich and clubSandwich.

dataset <- function(name, package) {
  testthat::skip_if_not(nzchar(system.file(package = package)), paste(package, "is not installed"))
  get(data(list = name, package = package, envir = environment()))
}

schools <- function() na.omit(dataset("PublicSchools", "sandwich"))

fatalities <- function() transform(dataset("Fatalities", "AER"), rate = fatal / pop * 1e4)

# glm's weights are those of its last step but one, so it starts again from its answer.
their_fit <- function(formula, data, family, weights) {
  arguments <- list(formula, data = data, weights = weights)
  if (family == "gaussian") {
    return(do.call(lm, arguments))
  }
  arguments <- c(arguments, family = family, epsilon = 1e-14, maxit = 100)
  do.call(glm, c(arguments, list(start = coef(do.call(glm, arguments)))))
}

our_tests <- function(formula, data, family, weights, ...) {
  arguments <- list(formula, data, family = family, weights = weights, ...)
  fit <- suppressWarnings(do.call(ridgelab, arguments), classes = "ridgelab_note")
  tidy(fit, estimator = "unbiased")
}

expect_seven_digits <- function(ours, theirs) expect_lt(max(abs(ours / theirs - 1)), 1e-7)

expect_hc3 <- function(formula, data, family = "gaussian", weights = NULL) {
  testthat::skip_if_not_installed("sandwich")
  theirs <- sandwich::vcovHC(their_fit(formula, data, family, weights), type = "HC3")
  ours <- our_tests(formula, data, family, weights, vcov = "hc3")
  expect_seven_digits(ours$std.error, sqrt(diag(theirs)))
}

expect_cr2 <- function(formula, data, family = "gaussian", weights = NULL,
                       model = their_fit(formula, data, family, weights)) {
  testthat::skip_if_not_installed("clubSandwich")
  ours <- our_tests(formula, data, family, weights, vcov = "cluster", group = "state")
  # A state's own effect, and the intercept that is the first state's, have one cluster each.
  own <- if ("state" %in% all.vars(formula)) grepl("^state|Intercept", ours$term) else FALSE
  ours <- ours[!own, ]
  # clubSandwich takes an eigenvalue for 0 only below 1e-12, which rounding passes with fixed
  # effects and some BLAS libraries. CR2 is the same at any scale of the working variance.
  target <- if (family == "gaussian") rep(0.01, nrow(data))
  theirs <- clubSandwich::coef_test(
    model, "CR2",
    cluster = data$state, coefs = ours$term, target = target
  )
  expect_seven_digits(ours$std.error, theirs$SE)
  expect_seven_digits(ours$df, theirs$df_Satt)
  testthat::expect_equal(ours$p.value, theirs$p_Satt, tolerance = 1e-7)
}

test_that("HC3 errors equal sandwich's", {
  expect_hc3(Expenditure ~ Income + I(Income^2), schools())
  expect_hc3(Expenditure ~ Income + I(Income^2), schools(), weights = 1 / schools()$Income)
  guns <- dataset("Guns", "AER")
  expect_hc3(log(violent) ~ law + log(income) + year, guns, weights = guns$population)
  roads <- fatalities()
  expect_hc3(rate ~ beertax + state + year, roads)
  expect_hc3(fatal ~ beertax + year + offset(log(pop)), roads, "poisson")
  expect_hc3(breath ~ beertax + unemp, roads, "binomial")
  expect_hc3(I(nfatal / fatal) ~ beertax + year, roads, "binomial", roads$fatal)
})

test_that("clustered errors of linear models equal clubSandwich's", {
  guns <- dataset("Guns", "AER")
  expect_cr2(log(violent) ~ law + log(prisoners) + density, guns)
  expect_cr2(log(violent) ~ law + log(income) + state + year, guns)
  expect_cr2(rate ~ beertax + state + year, fatalities())
  # In dollars, the square of income costs clubSandwich all but five digits.
  regions <- cbind(schools(), state = rep(letters[1:10], 5))
  expect_cr2(Expenditure ~ I(Income / 1e4) + I((Income / 1e4)^2), regions)
})

test_that("clustered errors of weighted models equal clubSandwich's", {
  guns <- dataset("Guns", "AER")
  expect_cr2(log(violent) ~ law + log(income) + year, guns, weights = guns$population)
  roads <- fatalities()
  expect_cr2(rate ~ beertax + unemp, roads, weights = roads$pop / 1e6)
  expect_cr2(rate ~ beertax + state + year, roads, weights = roads$pop / 1e6)
})

test_that("clustered errors of GLMs equal clubSandwich's", {
  roads <- fatalities()
  expect_cr2(fatal ~ beertax + year + offset(log(pop)), roads, "poisson")
  # Large counts pass clubSandwich's limit for an eigenvalue too. Scaled counts have the same test.
  effects <- fatal ~ beertax + state + year + offset(log(pop))
  scaled <- their_fit(update(effects, I(fatal / 1e4) ~ .), roads, "quasipoisson", NULL)
  expect_cr2(effects, roads, "poisson", model = scaled)
  expect_cr2(breath ~ beertax + unemp, roads, "binomial")
  expect_cr2(I(nfatal / fatal) ~ beertax + year, roads, "binomial", roads$fatal)
})

row_of <- function(fit, term) coef(summary(fit))[term, ]

test_that("unequal variances are allowed for by default", {
  fit <- quietly(ridgelab(Expenditure ~ Income + I(Income^2), schools()))
  expect_identical(glance(fit)$vcov, "hc3")
  expect_identical(round(row_of(fit, "I(Income^2)")[["p_value"]], 2), 0.43)
})

test_that("a panel is found, and its fixed effects keep their estimate", {
  # The p-value is clubSandwich's. On 47 degrees of freedom in place of Satterthwaite's it is 0.10.
  for (formula in c(rate ~ beertax + state + year, rate ~ beertax + factor(state) + factor(year))) {
    fit <- quietly(ridgelab(formula, fatalities()))
    expect_identical(glance(fit)$vcov, "cluster")
    expect_identical(glance(fit)$clusters, 48L)
    expect_identical(round(row_of(fit, "beertax")[["p_value"]], 2), 0.13)
    expect_identical(round(coef(fit)[["beertax"]], 2), -0.5)
  }
})

test_that("differences stay within a state", {
  formula <- diff(log(violent)) ~ diff(log(prisoners)) + diff(log(income))
  fit <- quietly(ridgelab(formula, dataset("Guns", "AER"), "ols"))
  expect_identical(round(coef(fit)[[2]], 3), -0.025)
})

test_that("overdispersed shares are allowed for by default", {
  herds <- dataset("cbpp", "lme4")
  fit <- quietly(ridgelab(cbind(incidence, size - incidence) ~ period, herds, family = binomial))
  expect_identical(round(row_of(fit, "period2")[["p_value"]], 3), 0.009)
})

test_that("the dispersion that is printed is the one that was used", {
  ships <- subset(dataset("ShipAccidents", "AER"), service > 0)
  formula <- incidents ~ type + construction + operation + offset(log(service))
  fit <- quietly(ridgelab(formula, ships, family = poisson))
  theirs <- vcov(their_fit(formula, ships, "poisson", NULL))
  expect_equal(vcov(fit, "unbiased"), glance(fit)$dispersion * theirs, tolerance = 1e-7)
})

test_that("the rows that make a collinearity are named", {
  wild <- dataset("hbk", "robustbase")
  found <- details(quietly(diagnose(Y ~ ., wild)))
  without <- max(diag(solve(cor(wild[-(1:14), 1:3]))))
  expect_match(found$notes[["wild_rows"]], sprintf("Rows 1 to 14 .* %.2f without", without))
})
