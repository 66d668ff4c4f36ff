cars <- data.frame(mtcars, `net power` = mtcars$qsec, check.names = FALSE)

reloaded <- function(fit) load_model(save_model(fit, tempfile()))

test_that("a model file computes its terms from raw columns", {
  formulas <- list(
    mpg ~ poly(hp, 4) + scale(wt),
    mpg ~ poly(log(hp), 2) * wt + poly(disp, 2, raw = TRUE),
    mpg ~ pmax(hp, 100) + I(-wt^2) + I(2^-wt) + ceiling(drat) + I((hp > 100) * wt),
    mpg ~ `net power` * log(hp) + factor(cyl),
    mpg ~ wt + offset(hp / 100) + offset(log(qsec)),
    mpg ~ wt + hp + offset(wt),
    mpg ~ I(wt > 3) * hp + (!(qsec < 17 | drat > 4) & gear) + qsec:I(am == 1)
  )
  for (formula in formulas) {
    model <- reloaded(quietly(ridgelab(formula, cars, "ols")))
    expect_close(predict(model, cars[3:9, ]), predict(lm(formula, cars), cars[3:9, ]))
  }
})

test_that("a term that a file cannot compute is a warning, and then an error", {
  formulas <- list(
    mpg ~ splines::ns(hp, 2), mpg ~ poly(hp, wt, degree = 2), mpg ~ wt * factor(am),
    mpg ~ rank(hp), mpg ~ I(hp / max(hp, disp)), mpg ~ wt + offset(rank(drat))
  )
  for (formula in formulas) {
    fit <- quietly(ridgelab(formula, cars, "ols"))
    expect_warning(model <- reloaded(fit), "cannot compute")
    expect_error(predict(model, cars), "unknown column")
  }
})

test_that("a raw column is never taken for a computed one", {
  x <- unname(cars_x[, c("wt", "hp")])
  fit <- ridgelab(x, mtcars$mpg, predictors = c("log(x1)", "x2"))
  expect_close(predict(reloaded(fit), x), fitted(fit))
  expect_error(predict(reloaded(ridgelab(mpg ~ log(wt) + hp, mtcars)), x), "unknown")
})
