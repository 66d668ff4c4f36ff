robust_sets <- function() {
  testthat::skip_if_not_installed("MASS")
  testthat::skip_if_not_installed("robustbase")
  list(
    list(stack.loss ~ ., stackloss),
    list(Y ~ ., robustbase::hbk),
    list(Y ~ ., robustbase::salinity),
    list(log.light ~ ., robustbase::starsCYG),
    list(breaks ~ ., warpbreaks),
    list(medv ~ ., MASS::Boston)
  )
}

robustly <- function(set, method, ...) quietly(ridgelab(set[[1]], set[[2]], method, ...))

row_weights <- function(set, method) {
  details(robustly(set, method, residuals = TRUE))$residuals$weight
}

test_that("huber equals rlm", {
  for (set in robust_sets()) {
    ours <- robustly(set, "huber", vcov = "classical")
    theirs <- MASS::rlm(set[[1]], set[[2]], acc = 1e-13, maxit = 5000)
    errors <- coef(summary(theirs, method = "XtWX"))[, "Std. Error"]
    expect_equal(coef(ours), coef(theirs), tolerance = 1e-6)
    expect_equal(sqrt(diag(vcov(ours))), errors, tolerance = 1e-6)
    expect_equal(summary(ours)$robust_scale, theirs$s, tolerance = 1e-6)
    expect_equal(row_weights(set, "huber"), theirs$w, tolerance = 1e-6)
  }
})

test_that("huber takes precision weights as rlm does", {
  skip_if_not_installed("MASS")
  ours <- quietly(ridgelab(mpg ~ wt + hp, mtcars, "huber", weights = cyl))
  theirs <- MASS::rlm(mpg ~ wt + hp, mtcars, weights = cyl, acc = 1e-13, maxit = 5000)
  expect_equal(coef(ours), coef(theirs), tolerance = 1e-6)
})

test_that("robust equals lmrob, or has a better start", {
  for (set in robust_sets()) {
    ours <- robustly(set, "robust")
    set.seed(1)
    theirs <- robustbase::lmrob(set[[1]], set[[2]], k.max = 2000, max.it = 500)
    scale <- summary(ours)$robust_scale
    expect_lt(scale, theirs$scale * (1 + 1e-5))
    expect_identical(which(row_weights(set, "robust") < 0.1), unname(which(theirs$rweights < 0.1)))
    # From lmrob's start, at our scale.
    start <- list(coefficients = coef(theirs$init.S), scale = scale)
    again <- robustbase::lmrob(
      set[[1]], set[[2]],
      init = start, method = "M", cov = "none", max.it = 500
    )
    expect_equal(coef(ours), coef(again), tolerance = 1e-5)
  }
})

test_that("a robust diagnosis leaves out the rows that covMcd does", {
  skip_if_not_installed("robustbase")
  x <- robustbase::hbk[1:3]
  set.seed(1)
  kept <- robustbase::covMcd(x)$mcd.wt == 1
  found <- details(quietly(diagnose(Y ~ ., robustbase::hbk, robust = TRUE)))
  expect_match(found$notes[["outliers"]], "rows 1 to 14.", fixed = TRUE)
  expect_close(found$terms$vif, unname(diag(solve(cor(x[kept, ])))))
})
