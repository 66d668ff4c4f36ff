skip_if_not_installed("Matrix")

sparse_data <- function(rows = 300, columns = 12) {
  set.seed(1)
  x <- Matrix::rsparsematrix(rows, columns, 0.15)
  list(x = x, y = as.vector(x %*% seq_len(columns)) / columns + rnorm(rows))
}

test_that("a sparse matrix in any storage gives lm's fit", {
  data <- sparse_data()
  for (storage in c("CsparseMatrix", "RsparseMatrix", "TsparseMatrix", "denseMatrix")) {
    fit <- ridgelab(as(data$x, storage), data$y, "ols")
    expect_equal(unname(coef(fit)), unname(coef(lm(data$y ~ as.matrix(data$x)))))
  }
  for (kind in c("lMatrix", "nMatrix")) {
    x <- as(data$x, kind)
    expected <- lm(data$y ~ I(1 * as.matrix(x)))
    expect_equal(unname(fitted(ridgelab(x, data$y, "ols"))), unname(fitted(expected)))
  }
})

test_that("a symmetric matrix is read whole, and not as its stored triangle", {
  x <- Matrix::crossprod(sparse_data(40, 30)$x)
  fits <- lapply(list(x, as.matrix(x)), function(form) {
    suppressWarnings(suppressMessages(coef(ridgelab(form, sin(1:30), "ridge(k=1)"))))
  })
  expect_equal(fits[[1]], fits[[2]])
})

test_that("every analysis takes a sparse matrix, and keeps its names", {
  data <- sparse_data()
  x <- data$x
  dimnames(x) <- list(paste0("row", seq_len(nrow(x))), letters[seq_len(ncol(x))])
  dense <- as.matrix(x)
  counts <- rpois(nrow(x), exp(x[, 1] / 2))
  ours <- ridgelab(x, counts, family = "poisson")
  theirs <- ridgelab(dense, counts, family = "poisson")
  expect_equal(coef(ours), coef(theirs), tolerance = 1e-7)
  expect_equal(vcov(ours, "unbiased"), vcov(theirs, "unbiased"), tolerance = 1e-7)
  expect_equal(residuals(ours), residuals(theirs), tolerance = 1e-7)
  expect_equal(
    predict(ours, x[1:5, 12:1], interval = "confidence"),
    predict(theirs, dense[1:5, ], interval = "confidence"),
    tolerance = 1e-7
  )
  expect_equal(diagnose(x)$vif, diagnose(dense)$vif)
  expect_equal(ridge_path(x, data$y)$edf, ridge_path(dense, data$y)$edf)
  expect_equal(
    compare_methods(x, data$y, seed = 1)$cv_rmse, compare_methods(dense, data$y, seed = 1)$cv_rmse
  )
})

test_that("a missing value in a sparse matrix is named", {
  data <- sparse_data()
  data$x[9, 4] <- NA
  expect_error(ridgelab(data$x, data$y), "column 'x4' is NaN in row 9")
})
