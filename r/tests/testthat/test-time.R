set.seed(1)
panel <- expand.grid(year = 2001:2008, firm = paste("firm", 1:12), stringsAsFactors = FALSE)
panel[c("x", "z", "y")] <- as.data.frame(matrix(rnorm(3 * 96), 96))
before <- function(values) ave(values, panel$firm, FUN = function(own) c(NA, head(own, -1)))
shuffled <- panel[sample(96), ]

test_that("columns that the formula leaves out give the time and the unit", {
  shuffled$x[5] <- NA
  expected <- quietly(ridgelab(shuffled[shuffled$z > -1, ], "y", predictors = "x", seed = 1))
  for (group in list(NULL, "firm", shuffled$firm)) {
    fit <- quietly(ridgelab(y ~ x, shuffled, subset = z > -1, group = group, seed = 1))
    expect_identical(glance(fit)$vcov, "cluster")
    expect_close(coef(summary(fit)), coef(summary(expected)))
    expect_close(confint(fit, level = 0.9), confint(expected, level = 0.9))
  }
  expect_false(glance(quietly(ridgelab(y ~ x, shuffled, group = "none")))$vcov == "cluster")
})

test_that("a unit's factor is unpenalised however it is written", {
  expected <- coef(quietly(ridgelab(shuffled, "y", "ridge(k=1)", predictors = c("x", "firm"))))
  formulas <- c(y ~ x + firm, y ~ x + factor(firm), y ~ . - z - year)
  for (formula in formulas) {
    for (group in list(NULL, "firm", shuffled$firm)) {
      fit <- quietly(ridgelab(formula, shuffled, "ridge(k=1)", group = group))
      expect_close(coef(fit)[["x"]], expected[["x"]])
      expect_length(coef(fit), 13)
    }
  }
})

test_that("a fit keeps no column that it has no use for", {
  fit <- quietly(ridgelab(y ~ x, cbind(shuffled, secret = 1:96)))
  expect_setequal(unlist(fit$input$columns$labels), c("x", "year", "firm"))
})

test_that("lag and diff follow time within a unit, in a fit, its predictions and its file", {
  fit <- quietly(ridgelab(diff(y) ~ lag(x) * diff(z) + lag(diff(x), 2), shuffled, "ols"))
  by_hand <- with(panel, lm(
    I(y - before(y)) ~ before(x) * I(z - before(z)) + before(before(x - before(x))),
    na.action = na.exclude
  ))
  expect_close(unname(coef(fit)), unname(coef(by_hand)))
  newest_first <- panel[96:1, ]
  for (model in list(fit, load_model(save_model(fit, tempfile())))) {
    expect_close(rev(quietly(predict(model, newest_first))), fitted(by_hand), ignore_attr = TRUE)
    expect_error(predict(model, panel[c("x", "z", "year")]), "firm")
  }
})

test_that("lag and diff are the core's, also across a gap", {
  gappy <- shuffled[-(1:9), ]
  ours <- quietly(ridgelab(y ~ lag(x) + diff(z, 2), gappy, "ols"))
  core <- quietly(ridgelab(gappy, "y", "ols", predictors = c("lag(x)", "diff(z, 2)")))
  expect_close(unname(coef(ours)), unname(coef(core)))
  expect_error(ridgelab(y ~ lag(x), shuffled[names(shuffled) != "firm"]), "group")
  expect_error(ridgelab(y ~ lag(x, -1), shuffled), "1 or more")
  expect_error(predict(ours, gappy[names(gappy) != "year"]), "'year', which the new data lack")
  by_dollar <- quietly(ridgelab(gappy$y ~ lag(gappy$x) + diff(gappy$z, 2), method = "ols"))
  expect_close(unname(coef(by_dollar)), unname(coef(core)))
  expect_silent(ridgelab(y ~ I(x / diff(range(x))), shuffled[names(shuffled) != "firm"]))
})

test_that("a ts brings its time", {
  y <- Seatbelts[, "drivers"]
  x <- Seatbelts[, c("kms", "PetrolPrice")]
  expected <- glance(quietly(ridgelab(unclass(x), c(y), time = 1:192)))$durbin.watson
  fits <- quietly(list(ridgelab(drivers ~ kms + PetrolPrice, Seatbelts), ridgelab(y ~ x)))
  for (fit in c(fits, list(quietly(ridgelab(x, y))))) {
    expect_close(glance(fit)$durbin.watson, expected)
  }
  fit <- quietly(ridgelab(drivers ~ lag(kms, 12), Seatbelts, "ols"))
  by_hand <- lm(y[-(1:12)] ~ x[1:180, 1])
  expect_close(quietly(predict(fit, Seatbelts))[-(1:12)], fitted(by_hand), ignore_attr = TRUE)
})

test_that("a time counts days, alone and in a product", {
  data <- transform(mtcars, at = as.POSIXct("1970-01-01", "UTC") + 86400 * qsec)
  fit <- quietly(ridgelab(mpg ~ wt * at, data, "ols"))
  expect_close(unname(coef(fit)), unname(coef(lm(mpg ~ wt * qsec, mtcars))))
  for (model in list(fit, load_model(save_model(fit, tempfile())))) {
    expect_close(predict(model, data), fitted(fit))
  }
  expect_warning(save_model(quietly(ridgelab(mpg ~ scale(at), data)), tempfile()), "cannot compute")
})
