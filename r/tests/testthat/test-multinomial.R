housing_fit <- function(method, ...) {
  ridgelab(
    Sat ~ Infl + Type + Cont, MASS::housing, method,
    family = "multinomial", weights = MASS::housing$Freq, frequency_weights = TRUE, ...
  )
}

test_that("maximum likelihood has nnet's contrasts, errors and intervals", {
  skip_if_not_installed("nnet")
  skip_if_not_installed("MASS")
  theirs <- nnet::multinom(
    Sat ~ Infl + Type + Cont, MASS::housing,
    weights = Freq, reltol = 1e-16, abstol = 0, maxit = 1000, trace = FALSE, Hess = TRUE
  )
  ours <- housing_fit("ml")
  contrasts <- details(ours)$contrasts
  expect_equal(t(coef(ours)[, -1] - coef(ours)[, 1]), coef(theirs), tolerance = 1e-6)
  expect_equal(contrasts$estimate, c(t(coef(theirs))), tolerance = 1e-6)
  expect_equal(contrasts$std_error, c(t(summary(theirs)$standard.errors)), tolerance = 1e-6)
  expect_equal(contrasts$conf_low, c(confint(theirs)[, 1, ]), tolerance = 1e-6)
  expect_close(c(deviance(ours), glance(ours)$AIC), c(deviance(theirs), theirs$AIC))
  expect_equal(fitted(ours), fitted(theirs), tolerance = 1e-6)
  expect_equal(residuals(ours), residuals(theirs), tolerance = 1e-6)
  expect_equal(unname(predict(ours, type = "class")), predict(theirs))

  differences <- cbind(-1, diag(2)) %x% diag(7)
  covariance <- differences %*% vcov(ours) %*% t(differences)
  expect_equal(covariance, unname(vcov(theirs)), tolerance = 1e-6)
  expect_close(details(housing_fit("ridge"))$contrasts$conf_low, contrasts$conf_low)
})

test_that("ridge equals glmnet at the lambda that it names", {
  skip_if_not_installed("glmnet")
  x <- as.matrix(iris[1:4])
  ours <- quietly(ridgelab(x, iris$Species, "ridge(k=0.02)", family = "multinomial"))
  theirs <- glmnet::glmnet(
    x, iris$Species, "multinomial",
    alpha = 0, lambda = summary(ours)$glmnet_lambda, thresh = 1e-22, maxit = 1e7
  )
  expect_equal(unname(coef(ours)), unname(sapply(coef(theirs), as.vector)), tolerance = 1e-8)
})

test_that("the methods name each coefficient by its class and its term", {
  skip_if_not_installed("MASS")
  fit <- housing_fit("ridge")
  labels <- paste(rep(colnames(coef(fit)), each = 7), rownames(coef(fit)), sep = ":")
  expect_equal(rownames(confint(fit)), labels)
  expect_equal(rownames(summary(fit)$coefficients), labels)
  expect_equal(summary(fit)$coefficients[, "estimate"], setNames(c(coef(fit)), labels))
  expect_equal(dimnames(coef(fit, "unbiased")), dimnames(coef(fit)))
  expect_equal(sqrt(diag(vcov(fit, "shrunken"))), summary(fit)$coefficients[, "std_error"])
  rows <- tidy(fit, estimator = "shrunken")
  expect_equal(paste(rows$y.level, rows$term, sep = ":"), labels)
  expect_error(hatvalues(fit), "does not take residuals")
  expect_error(residuals(fit, "pearson"), "only response residuals")
  expect_equal(augment(fit, newdata = MASS::housing)$.class, unname(predict(fit, type = "class")))
})

test_that("a saved model predicts the same classes", {
  fit <- quietly(ridgelab(Species ~ ., iris, family = "multinomial"))
  model <- load_model(save_model(fit, tempfile(fileext = ".json")))
  rows <- iris[c(1, 60, 120), ]
  rows$Sepal.Width[2] <- NA
  expect_close(quietly(predict(model, rows)), quietly(predict(fit, rows)))
  classes <- quietly(predict(model, rows, type = "class"))
  expect_equal(unname(classes), iris$Species[c(1, NA, 120)])
  expect_error(predict(ridgelab(mpg ~ wt, mtcars), type = "class"), "multinomial")
})
