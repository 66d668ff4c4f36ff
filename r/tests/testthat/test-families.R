expect_six <- function(ours, theirs, ...) expect_equal(ours, theirs, tolerance = 1e-6, ...)

# Fisher scoring stops while its estimates still move, so glm starts again from its answer.
converged <- function(formula, data, family, ...) {
  # The made-up tables are fitted under links that glm cannot start by itself.
  start <- if ("y" %in% names(data)) c(family$linkfun(mean(data$y)), 0, 0, 0)
  for (again in 1:8) {
    model <- suppressWarnings(glm(formula, family, data, start = start, epsilon = 1e-14, ...))
    start <- coef(model)
  }
  model
}

expect_like_glm <- function(ours, theirs) {
  label <- paste(theirs$family$family, theirs$family$link)
  for (generic in list(coef, vcov, fitted, deviance, hatvalues)) {
    expect_six(generic(ours), generic(theirs), label = label)
  }
  for (type in c("pearson", "deviance", "response")) {
    expect_six(residuals(ours, type), residuals(theirs, type), label = label)
  }
  expect_six(predict(ours, type = "link"), predict(theirs), label = label)
  expect_six(tidy(ours)$p.value, unname(coef(summary(theirs))[, 4]), label = label)
  expect_six(glance(ours)$null.deviance, theirs$null.deviance, label = label)
}

set.seed(15)
common <- rnorm(150)
made_up <- data.frame(a = common + 0.4 * rnorm(150), b = common + 0.4 * rnorm(150), c = rnorm(150))
eta <- with(made_up, 0.3 * a - 0.1 * b + 0.15 * c)
responses <- list(
  event = rbinom(150, 1, 0.4 + 0.15 * eta),
  count = rpois(150, 4 + eta),
  spread = rnbinom(150, 1.5, mu = exp(1.5 + eta)),
  cost = rgamma(150, 3) * (3 + eta),
  claim = mgcv::rTweedie(exp(eta), 1.3, 1.5),
  share = rbeta(150, 12 * plogis(eta - 1), 12 * plogis(1 - eta))
)
with_y <- function(kind) cbind(made_up, y = responses[[kind]])
model <- y ~ a + b + c

under <- function(maker, ...) lapply(c(...), function(link) maker(link = make.link(link)))
glm_families <- list(
  event = under(binomial, "probit", "cloglog", "log", "identity"),
  count = under(poisson, "log", "identity"),
  spread = list(
    quasipoisson(), quasi("log", "mu"), MASS::negative.binomial(1.23456789),
    MASS::negative.binomial(2, "identity"), statmod::tweedie(1, 0)
  ),
  cost = c(
    under(Gamma, "log", "inverse", "identity"),
    under(inverse.gaussian, "log", "inverse", "identity", "1/mu^2"),
    list(gaussian("log"), quasi("log", "mu^2"), quasi("log", "mu^3"), statmod::tweedie(2, -1))
  ),
  claim = list(statmod::tweedie(1.3, 0), mgcv::Tweedie(1.7)),
  share = c(under(quasibinomial, "logit", "probit"), list(quasi("logit", "mu(1-mu)")))
)

test_that("maximum likelihood equals glm under every family object", {
  for (kind in names(glm_families)) {
    for (family in glm_families[[kind]]) {
      ours <- plain_fit(model, with_y(kind), family)
      theirs <- converged(model, with_y(kind), family)
      expect_like_glm(ours, theirs)
      if (family$family %in% c("binomial", "poisson", "Gamma", "inverse.gaussian", "gaussian")) {
        expect_six(glance(ours)$AIC, AIC(theirs))
      }
      expect_six(diagnose(theirs)$vif, unname(car::vif(theirs)))
    }
  }
})

test_that("a glm that ridgelab cannot fit is diagnosed by its own weights", {
  theirs <- glm(mpg ~ 0 + wt + hp, Gamma, mtcars)
  squares <- colSums(theirs$weights * model.matrix(theirs)^2)
  expect_six(diagnose(theirs)$vif, unname(diag(vcov(theirs, dispersion = 1)) * squares))
  expect_error(diagnose(formula(theirs), mtcars, family = Gamma), "needs an intercept")
})

test_that("R's objects keep R's links, and names have the log link", {
  named <- function(family) summary(plain_fit(model, with_y("cost"), family))$family
  expect_identical(named(Gamma), "gamma(link=inverse)")
  expect_identical(named(inverse.gaussian()), "inverse_gaussian(link=inverse_square)")
  expect_identical(named("gamma"), named(Gamma("log")))
  expect_identical(named(quasi()), "gaussian")
})

test_that("other families and links are refused by name", {
  refused <- function(family, words) {
    expect_error(ridgelab(model, with_y("count"), family = family), words, fixed = TRUE)
  }
  refused(mgcv::scat(), "'scaled t'")
  refused(mgcv::ziP(), "zero inflated Poisson")
  refused(mgcv::gaulss(), "'gaulss'")
  refused(mgcv::tw(), "power")
  refused(mgcv::negbin(c(1, 5)), "one number")
  refused(poisson("sqrt"), "not sqrt")
  refused(binomial("cauchit"), "not cauchit")
  refused(statmod::tweedie(1.5), "log link")
  refused(statmod::tweedie(2.5, 0), "not 2.5")
  own <- list(varfun = sqrt, validmu = is.numeric, name = "root")
  refused(quasi("log", own), "variance root")
})

test_that("theta is estimated as by glm.nb, on tables with rare levels and outliers too", {
  data("NMES1988", package = "AER", envir = environment())
  # Its factors come with contrasts of their own.
  NMES1988 <- droplevels(NMES1988) # nolint: object_name_linter.
  cases <- list(
    list(model, with_y("spread")),
    list(Days ~ Eth * Age + Sex + Lrn, MASS::quine),
    list(visits ~ health + chronic + adl + region + income + insurance, NMES1988)
  )
  for (case in cases) {
    theirs <- MASS::glm.nb(case[[1]], case[[2]], control = glm.control(1e-13, 100))
    ours <- plain_fit(case[[1]], case[[2]], mgcv::nb())
    expect_like_glm(ours, theirs)
    expect_six(glance(ours)[c("theta", "AIC")], data.frame(theta = theirs$theta, AIC = AIC(theirs)))
    expect_six(confint(ours), confint.default(theirs))
  }
  theirs <- MASS::glm.nb(model, with_y("spread"), control = glm.control(1e-13, 100))
  expect_six(diagnose(theirs)$vif, unname(car::vif(theirs)))
})

test_that("offsets, weights and trials enter as in glm", {
  claims <- MASS::Insurance
  claims[c("Group", "Age")] <- lapply(claims[c("Group", "Age")], factor, ordered = FALSE)
  rates <- Claims ~ District + Group + Age + offset(log(Holders))
  for (family in list(quasipoisson(), MASS::negative.binomial(40), statmod::tweedie(1.2, 0))) {
    expect_like_glm(plain_fit(rates, claims, family), converged(rates, claims, family))
  }
  trials <- cbind(Claims, Holders - Claims) ~ District + Group + Age
  family <- quasibinomial("cloglog")
  expect_like_glm(plain_fit(trials, claims, family), converged(trials, claims, family))
})

test_that("a beta fit equals mgcv's", {
  data <- with_y("share")
  for (link in c("logit", "probit", "cloglog")) {
    family <- function(...) do.call(mgcv::betar, list(link = link, ...))
    ours <- plain_fit(model, data, family())
    precision <- glance(ours)$precision
    control <- list(epsilon = 1e-13)
    theirs <- mgcv::gam(model, family(theta = precision), data, control = control)
    expect_six(coef(ours), coef(theirs))
    expect_six(coef(plain_fit(model, data, family(theta = precision))), coef(theirs))
    expect_six(deviance(ours), deviance(theirs))
    expect_six(sum(residuals(ours, "deviance")^2), deviance(theirs))
    expect_six(unname(residuals(ours, "pearson")), c(residuals(theirs, "pearson")))
    mean <- fitted(theirs)
    loglik <- function(s) sum(dbeta(data$y, mean * s, (1 - mean) * s, log = TRUE))
    expect_six(precision, optimize(loglik, c(1, 100), maximum = TRUE, tol = 1e-9)$maximum)
  }
})

test_that("ridge equals mgcv's paraPen in every family", {
  x <- as.matrix(made_up)
  agrees <- function(y, family, x, k = 7) {
    ours <- quietly(ridgelab(x, y, sprintf("ridge(k=%g)", k), family, scale = "none"))
    start <- c(family$linkfun(mean(y)), numeric(ncol(x)))
    for (again in 1:2) {
      theirs <- suppressWarnings(mgcv::gam(
        y ~ x, family,
        paraPen = list(x = list(diag(ncol(x)), sp = k)), start = start,
        control = list(epsilon = 1e-13)
      ))
      start <- coef(theirs)
    }
    label <- paste(family$family, family$link)
    expect_six(unname(coef(ours)), unname(coef(theirs)), label = label)
  }
  for (kind in names(glm_families)) {
    # mgcv lacks the derivatives of statmod's families and of MASS's.
    foreign <- function(family) grepl("^Tweedie$|^Negative", family$family)
    for (family in Filter(Negate(foreign), glm_families[[kind]])) {
      agrees(responses[[kind]], family, x)
    }
  }
  agrees(responses$spread, mgcv::negbin(1.5), x)
  agrees(responses$share, mgcv::betar(12), x)
  agrees(responses$share, mgcv::betar(12, "cloglog"), x)
  rare <- model.matrix(~ Eth * Age * Sex + Lrn, MASS::quine)[, -1]
  agrees(MASS::quine$Days, mgcv::nb(1.3), rare, 0.5)
  agrees(MASS::quine$Days, mgcv::Tweedie(1.6), rare, 0.5)
})

jeffreys <- function(formula, data, family) {
  glm(formula, family, data,
    method = brglm2::brglmFit, type = "MPL_Jeffreys", epsilon = 1e-11, maxit = 2000
  )
}
data("endometrial", package = "brglm2", envir = environment())
graded <- HG ~ NV + PI + EH

test_that("Firth's fit equals brglm2's, under separation too", {
  cases <- list(
    list(graded, endometrial, binomial()), list(graded, endometrial, binomial("probit")),
    list(model, with_y("event"), binomial("cloglog")), list(model, with_y("count"), poisson())
  )
  for (case in cases) {
    ours <- do.call(plain_fit, c(case, method = "firth"))
    theirs <- do.call(jeffreys, case)
    for (generic in list(coef, vcov, fitted, deviance)) expect_six(generic(ours), generic(theirs))
  }
})

test_that("tests that rest on Firth's fit are named for it", {
  theirs <- jeffreys(graded, endometrial, binomial())
  for (method in c("ridge(k=0.1)", "liu(d=0.5, base=firth)")) {
    ours <- plain_fit(graded, endometrial, binomial, method)
    expect_six(coef(ours, "unbiased"), coef(theirs))
    expect_six(vcov(ours, "unbiased"), vcov(theirs))
    expect_six(confint(ours), confint.default(theirs))
    expect_identical(unique(tidy(ours)$estimator), c(method, "Firth's fit"))
    expect_match(attr(lmtest::coeftest(ours), "method"), "Firth's fit")
  }
})

test_that("profile intervals and their tests belong to the unshrunk fit", {
  family <- binomial("probit")
  theirs <- converged(model, with_y("event"), family)
  ours <- plain_fit(model, with_y("event"), family, "ridge(k=1)", intervals = "profile")
  # At each end, holding the slope there raises the deviance by the chi-squared quantile.
  for (end in confint(ours, "a", 0.9)) {
    held <- glm(y ~ b + c + offset(end * a), family, with_y("event"), epsilon = 1e-14)
    expect_equal(deviance(held) - deviance(theirs), qchisq(0.9, 1), tolerance = 1e-5)
  }
  tests <- tidy(ours, estimator = "unbiased")
  expect_six(tests$estimate, unname(coef(theirs)))
  expect_equal(tests$statistic[-1]^2, drop1(theirs, test = "LRT")$LRT[-1], tolerance = 1e-5)
  expect_true(all(is.na(tidy(ours, estimator = "shrunken")$p.value)))
  expect_error(vcov(ours), "shrunken estimate")
})

test_that("every family has intervals, plots, comparisons and saved models", {
  cases <- list(
    event = "binomial(link=cloglog)", spread = "negbin", cost = "inverse_gaussian(link=inverse)",
    claim = "tweedie(power=1.2)", share = "beta(link=probit)", count = "quasipoisson"
  )
  pdf(NULL)
  on.exit(dev.off())
  for (kind in names(cases)) {
    data <- with_y(kind)
    data$a[3] <- NA
    fit <- quietly(ridgelab(model, data, family = cases[[kind]], na.action = na.exclude))
    expect_identical(which(is.na(residuals(fit, "pearson"))), c("3" = 3L))
    expect_identical(nrow(augment(fit, data, type.residuals = "deviance")), 150L)
    band <- predict(fit, made_up, interval = "confidence")
    expect_true(all(band[, "lwr"] > 0 & band[, "lwr"] < band[, "upr"]))
    loaded <- load_model(save_model(fit, tempfile()))
    expect_identical(predict(loaded, made_up, interval = "confidence"), band)
    shape <- c(glance(fit)$theta, glance(fit)[["precision"]])
    expect_output(print(loaded), paste0("Family: .*", if (length(shape)) trunc(10 * shape) / 10))
    thawed <- unserialize(serialize(fit, NULL))
    expect_identical(residuals(thawed, "deviance"), residuals(fit, "deviance"))
    expect_no_error(plot(fit))
    compared <- quietly(compare_methods(model, data, c("ml", "ridge"), cases[[kind]]))
    expect_true(all(compared$cv_deviance > 0))
  }
})

test_that("a robust fit gives its weights, and its name to its tests", {
  gappy <- stackloss
  gappy$Air.Flow[7] <- NA
  ours <- quietly(ridgelab(stack.loss ~ ., gappy, "liu(base=huber)", na.action = na.exclude))
  theirs <- MASS::rlm(stack.loss ~ ., gappy, acc = 1e-12, maxit = 500)
  expect_equal(unname(weights(ours, "robustness")), append(theirs$w, NA, 6), tolerance = 1e-4)
  expect_identical(augment(ours, gappy)$.weight, unname(weights(ours, "robustness")))
  expect_null(weights(ours))
  expect_identical(unique(tidy(ours)$estimator), c("liu(base=huber)", "Huber's fit"))
  plain <- quietly(ridgelab(mpg ~ wt, mtcars, weights = carb))
  expect_identical(unname(weights(plain)), mtcars$carb)
  expect_error(weights(plain, "robustness"), "huber or robust")
})
