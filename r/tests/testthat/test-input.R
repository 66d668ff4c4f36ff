test_that("a formula, a matrix and a data frame give one fit", {
  expected <- coef(ridgelab(mpg ~ ., mtcars))
  expect_close(coef(ridgelab(cars_x, mtcars$mpg)), expected)
  expect_close(coef(ridgelab(x = mtcars[-1], y = mtcars$mpg)), expected)
  expect_close(coef(ridgelab(transform(mtcars, z = 1i), "mpg", drop = "z")), expected)
  expect_close(unname(coef(ridgelab(mtcars$mpg ~ cars_x))), unname(expected))
  bare <- ridgelab(unname(cars_x), mtcars$mpg)
  expect_named(coef(bare), c("(Intercept)", paste0("x", 1:10)))
  expect_close(predict(bare, unname(cars_x)), drop(unname(cbind(1, cars_x)) %*% expected))
  expect_error(predict(bare, unname(cars_x[, -1])), "9 unnamed columns")
})

test_that("a matrix of doubles is not copied", {
  x <- matrix(rnorm(2e6), ncol = 100)
  y <- rnorm(nrow(x))
  before <- gc(reset = TRUE)["Vcells", "used"]
  quietly(ridgelab(x, y))
  expect_lt(gc()["Vcells", "max used"] - before, length(x) / 10)
})

test_that("the order of a factor's levels changes no prediction", {
  reordered <- transform(iris, Species = relevel(Species, "virginica"))
  text <- transform(iris, Species = as.character(Species))
  fitted_to <- function(data) fitted(quietly(ridgelab(Sepal.Length ~ ., data, "ridge(k=0.5)")))
  expect_close(fitted_to(reordered), fitted_to(iris))
  expect_close(fitted_to(text), fitted_to(iris))
})

test_that("missing values follow na.action", {
  expect_warning(ridgelab(Ozone ~ ., airquality), "42", class = "ridgelab_rows_dropped")
  expect_match(render_result(quietly(ridgelab(Ozone ~ ., airquality)), "latex"), "42 observations")
  expect_error(ridgelab(Ozone ~ ., airquality, na.action = na.fail), "missing")
  ours <- quietly(ridgelab(Ozone ~ ., airquality, "ols", na.action = na.exclude))
  theirs <- lm(Ozone ~ ., airquality, na.action = na.exclude)
  expect_close(residuals(ours), residuals(theirs))
  expect_close(quietly(predict(ours, airquality)), predict(theirs, airquality))
  expect_close(augment(ours)$.resid, theirs$residuals, ignore_attr = TRUE)
  expect_close(augment(ours, airquality)$.fitted, fitted(theirs), ignore_attr = TRUE)
})

test_that("a date is a predictor if it is named, and orders the rows", {
  data <- data.frame(mtcars, day = as.Date("2020-01-01") + rank(mtcars$qsec, ties.method = "first"))
  ours <- quietly(ridgelab(mpg ~ wt + day, data, "ols"))
  expect_close(coef(ours), coef(lm(mpg ~ wt + day, data)))
  errors <- residuals(ours)[order(data$day)]
  expect_close(glance(ours)$durbin.watson, sum(diff(errors)^2) / sum(errors^2))
})

test_that("set.seed governs the folds unless a seed is given", {
  k_after <- function(state, ...) {
    set.seed(state)
    quietly(ridgelab(mpg ~ wt + hp + disp, mtcars, "ridge(k=cv)", ...))$parameters$k
  }
  expect_identical(k_after(1), k_after(1))
  expect_false(k_after(1) == k_after(2))
  expect_identical(k_after(1, seed = 5), k_after(2, seed = 5))
  expect_identical(k_after(1, fold_column = "gear"), k_after(2, fold_column = mtcars$gear))
})

test_that("bad input is an ordinary error", {
  y <- mtcars$mpg
  expect_error(ridgelab(replace(cars_x, 3, NA), y), "'cyl' is NaN in row 3")
  expect_error(ridgelab(replace(cars_x, 3, Inf), y), "row 3")
  expect_error(ridgelab(cars_x, replace(y, 4, NaN)), "row 4")
  expect_error(ridgelab(log(am) ~ wt, mtcars), "row 4")
  expect_error(ridgelab(cars_x, y[-1]), "31 values")
  expect_error(ridgelab(cars_x, cars_x), "two columns are named")
  expect_error(ridgelab(cars_x, mtcars$mpg, weights = cars_x), "one value a row")
  expect_error(ridgelab(cars_x), "response")
  expect_error(ridgelab(cars_x[0, ], y[0]), "rows")
  expect_error(ridgelab(cars_x[, 0], y), "no predictors")
  expect_error(ridgelab(mpg ~ 1, mtcars), "no predictors")
  expect_error(ridgelab(cars_x[, c(1, 1)], y), "two columns")
  expect_error(ridgelab(format(cars_x), y), "numeric matrix")
  expect_error(ridgelab(cars_x, y + 1i), "numbers")
  expect_error(ridgelab(cars_x, as.list(y)), "numbers")
  expect_error(ridgelab(cars_x, y, method = sum), "option")
  expect_error(ridgelab(cars_x, y, folds = NA), "NA")
  expect_error(ridgelab(cars_x, y, scael = "sd"), "did you mean 'scale'")
  expect_error(ridgelab(am ~ wt, mtcars, family = binomial("cauchit")), "logit")
  expect_error(predict(ridgelab(len ~ supp, ToothGrowth), data.frame(supp = "tea")), "tea")
  expect_error(save_model(lm(y ~ cars_x), tempfile()), "no ridgelab object")
})

test_that("common slips are named", {
  y <- mtcars$mpg
  expect_error(ridgelab(mtcars, mpg ~ wt), "formula comes first")
  expect_error(ridgelab("mpg ~ wt", mtcars), "as.formula")
  expect_error(ridgelab(cars_x[, 1], y), "drop = FALSE")
  expect_error(ridgelab(cars_x, y, lambda = 1), "ridge(k=0.1)", fixed = TRUE)
  expect_error(ridgelab(cars_x, y, response = y), "twice")
  expect_error(ridgelab(mtcars, mtcars["mpg"]), "both y and a column")
  expect_error(ridgelab(cbind(mtcars, wt = 1), "mpg"), "two columns")
})

test_that("the fitted rows never stand in for new ones", {
  y <- mtcars$mpg
  expect_error(predict(ridgelab(y ~ cars_x), cars_x + 1), "lack variables of the formula: cars_x")
  expect_error(predict(ridgelab(mtcars$mpg ~ mtcars$wt), data.frame(wt = 1)), "lack variables")
})

test_that("predictors picks among the terms of a formula", {
  fit <- quietly(ridgelab(mpg ~ wt + hp, mtcars, predictors = "hp"))
  expect_named(coef(fit), c("(Intercept)", "hp"))
  expect_error(ridgelab(mpg ~ wt + hp, mtcars, predictors = c("hp", "qsec")), "unknown column")
})

test_that("whole numbers, flags and a frame of one column serve as doubles do", {
  x <- round(cars_x[, 1:4])
  expected <- ridgelab(x, mtcars$am)
  storage.mode(x) <- "integer"
  for (y in list(mtcars$am == 1, as.integer(mtcars$am), mtcars["am"])) {
    expect_close(residuals(ridgelab(x, y)), residuals(expected))
  }
})

test_that("a data frame's column that is given by value is that column", {
  expected <- coef(ridgelab(mtcars, "mpg", weights = "carb"))
  expect_identical(coef(ridgelab(mtcars, "mpg", weights = mtcars$carb)), expected)
  expect_length(coef(ridgelab(mtcars, "mpg", weights = 1 / mtcars$carb)), 11)
})

test_that("a new level can be predicted as the average one", {
  fit <- quietly(ridgelab(mpg ~ wt * hp + factor(cyl), mtcars))
  new <- data.frame(wt = 3, hp = 100, cyl = c(4, 6, 8, 12))
  expect_error(predict(fit, new), "new level '12'")
  predicted <- quietly(predict(fit, new, new_levels = "average"))
  expect_close(predicted[[4]], mean(predicted[1:3]))
})
