cars_formula <- mpg ~ wt + hp + disp
shrunken <- ridgelab(cars_formula, mtcars, "ridge(k=0.3)", vcov = "classical")
plain <- lm(cars_formula, mtcars)

test_that("a tidy row holds one estimator", {
  rows <- tidy(shrunken, conf.int = TRUE)
  own <- rows[rows$estimator == "ridge(k=0.3)", ]
  expect_identical(own$estimate, unname(coef(shrunken)))
  expect_close(own$std.error, unname(sqrt(diag(vcov(shrunken, "shrunken")))))
  expect_true(all(is.na(own[c("statistic", "p.value", "conf.low", "conf.high")])))
  tested <- rows[rows$estimator == "least squares", -(1:2)]
  expected <- cbind(coef(summary(plain)), confint(plain))
  expect_close(as.matrix(tested[names(tested) != "df"]), expected, ignore_attr = TRUE)

  logistic <- quietly(ridgelab(am ~ wt + hp, mtcars, family = binomial))
  ratios <- tidy(logistic, conf.int = TRUE, exponentiate = TRUE, estimator = "unbiased")
  expect_close(ratios$estimate, sqrt(ratios$conf.low * ratios$conf.high))
})

test_that("other packages give the summary's tests, or none", {
  skip_if_not_installed("lmtest")
  skip_if_not_installed("car")
  settings <- list(
    list(), list(intervals = "sampling"), list(intervals = "plug-in"), list(method = "ols"),
    list(vcov = "hc3"), list(vcov = "cluster", group = rep(1:8, 4))
  )
  for (setting in settings) {
    fit <- quietly(do.call(update, c(list(shrunken), setting)))
    p_values <- coef(summary(fit))[, "p_value"]
    tests <- lmtest::coeftest(fit)
    expect_identical(tests[, 4], p_values)
    expect_close(2 * pt(-abs(tests[, 3]), na.omit(tidy(fit))$df), p_values)
    expect_identical(lmtest::coefci(fit, level = 0.9), confint(fit, level = 0.9))
    expect_identical(confint(tests), confint(fit))
    expect_close(car::linearHypothesis(fit, "hp = 0")[2, "Pr(>F)"], p_values[["hp"]])
  }
  both <- c("hp = 0", "disp = 2 * wt + 1")
  expect_close(car::linearHypothesis(shrunken, both)$F, car::linearHypothesis(plain, both)$F)
  expect_close(vcov(shrunken, "unbiased"), vcov(plain))
  expect_close(coef(shrunken, "unbiased"), coef(plain))
  expect_close(car::Confint(shrunken)[, "least squares"], coef(plain))
  expect_error(confint.default(shrunken), "valid test")
  expect_error(car::deltaMethod(shrunken, "hp / wt"), "valid test")
})

test_that("a test that the summary withholds is withheld everywhere", {
  skip_if_not_installed("lmtest")
  skip_if_not_installed("car")
  set.seed(4)
  walks <- data.frame(year = 1901:2000, x = cumsum(rnorm(100)), y = cumsum(rnorm(100)))
  fits <- quietly(list(
    ridgelab(y ~ x, walks), ridgelab(y ~ x, walks, "ols"), ridgelab(mpg ~ ., mtcars[1:8, ]),
    ridgelab(am ~ ., mtcars[1:8, ], family = binomial)
  ))
  for (fit in fits) {
    expect_true(all(is.na(coef(summary(fit))[, "p_value"])))
    expect_true(all(is.na(tidy(fit, conf.int = TRUE)[c("statistic", "p.value", "conf.low")])))
    tests <- lmtest::coeftest(fit)
    expect_true(all(is.na(c(tests[, 3:4], confint(tests), lmtest::coefci(fit), confint(fit)))))
    expect_true(all(is.na(vcov(fit, "unbiased"))))
    expect_error(car::linearHypothesis(fit, names(coef(fit))[2]), "withholds")
  }
  expect_true(all(is.na(vcov(fits[[2]]))))
})

test_that("influence is that of least squares", {
  formula <- Ozone ~ Wind + Temp
  ours <- quietly(ridgelab(formula, airquality, weights = Day, time = "none"))
  theirs <- lm(formula, airquality, weights = Day)
  for (generic in list(hatvalues, rstudent, cooks.distance)) {
    expect_close(generic(ours), generic(theirs))
  }
  added <- augment(ours, airquality)[c(".hat", ".stud.resid", ".cooksd")]
  expected <- cbind(hatvalues(theirs), rstudent(theirs), cooks.distance(theirs))
  expect_close(as.matrix(added), expected, ignore_attr = TRUE)
})

test_that("augment takes broom's kinds of prediction and residual", {
  fit <- quietly(ridgelab(carb ~ wt + hp, mtcars, family = poisson))
  added <- augment(fit, type.predict = "link", type.residuals = "pearson")
  expect_close(added$.fitted, unname(log(fitted(fit))))
  expect_close(added$.resid, unname(residuals(fit, "pearson")))
  new <- augment(fit, newdata = mtcars, type.predict = "link", interval = "confidence")
  expect_close(new$.upper, unname(log(predict(fit, interval = "confidence")[, "upr"])))
})

test_that("prediction intervals follow the weights", {
  ours <- quietly(ridgelab(cars_formula, mtcars, "ols", weights = 1e3 * carb, vcov = "classical"))
  theirs <- lm(cars_formula, mtcars, weights = 1e3 * carb)
  expected <- predict(theirs, mtcars, interval = "prediction", weights = 1e3 * mtcars$carb)
  expect_close(predict(ours, interval = "prediction"), expected)
  expect_close(predict(ours, mtcars[3:5, ], interval = "prediction"), expected[3:5, ])
  bare <- mtcars[1, c("wt", "hp", "disp")]
  expect_close(predict(ours, bare, interval = "prediction", weights = 4e3)[1, ], expected[1, ])
  expect_error(predict(ours, bare, interval = "prediction"), "weights")
})

test_that("a plot keeps the interval of an estimate of zero", {
  pdf(NULL)
  on.exit(dev.off())
  plot(quietly(ridgelab(cars_formula, mtcars, "nothing", estimators = c(nothing = "0 * lambda"))))
  expect_lt(par("usr")[1], confint(plain)["wt", 1])
})
