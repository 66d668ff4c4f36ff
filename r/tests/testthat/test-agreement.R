formulas <- list(
  mpg ~ .,
  log(mpg) ~ log(wt) + I(hp^2) + factor(cyl),
  mpg ~ wt * factor(cyl) + poly(hp, 2) + (am == 1),
  mpg ~ 0 + factor(gear) + wt + wt:hp,
  mpg ~ factor(cyl) / wt + offset(qsec / 2)
)

test_that("least squares equals lm", {
  for (formula in formulas) {
    ours <- quietly(ridgelab(
      formula, mtcars, "ols", weights = carb, offset = drat, subset = hp > 60, vcov = "classical"
    ))
    theirs <- lm(formula, mtcars, weights = carb, offset = drat, subset = hp > 60)
    for (generic in list(coef, vcov, confint, fitted, residuals, nobs, deviance)) {
      expect_close(generic(ours), generic(theirs))
    }
    expect_close(confint(ours, 2, level = 0.8), confint(theirs, 2, level = 0.8))
    expect_close(coef(summary(ours))[, "p_value"], coef(summary(theirs))[, 4])
    expect_close(glance(ours)$AIC, AIC(theirs))
    new <- mtcars[c(3, 30), ]
    expect_close(
      predict(ours, new, interval = "confidence"), predict(theirs, new, interval = "confidence")
    )
  }
})

unordered <- function(data) rapply(data, factor, "ordered", how = "replace", ordered = FALSE)

test_that("maximum likelihood equals glm", {
  agree <- function(..., generics = list(coef, vcov, fitted)) {
    ours <- quietly(ridgelab(..., method = "ml", sigma2 = 1))
    # glm's covariance is that of its last step but one, so it starts again from its answer.
    first <- glm(..., control = list(epsilon = 1e-14))
    theirs <- glm(..., start = coef(first))
    for (generic in generics) expect_close(generic(ours), generic(theirs))
    expect_close(confint(ours), confint.default(theirs))
    expect_close(predict(ours, type = "link"), predict(theirs))
    for (type in c("response", "pearson", "deviance")) {
      expect_close(residuals(ours, type), residuals(theirs, type))
    }
    expect_close(deviance(ours), deviance(theirs))
    expect_close(glance(ours)$AIC, AIC(theirs))
  }
  agree(case ~ spontaneous + education, data = infert, family = binomial)
  agree(Species ~ Sepal.Length + Petal.Width, data = iris[51:150, ], family = "binomial")
  agree(
    cbind(ncases, ncontrols) ~ agegp + alcgp, data = unordered(esoph), family = binomial(),
    generics = list(coef, fitted)
  )
  agree(breaks ~ wool * tension, data = warpbreaks, family = poisson)
  skip_if_not_installed("MASS")
  insurance <- unordered(MASS::Insurance)
  agree(Claims ~ District + Age + offset(log(Holders)), data = insurance, family = poisson)
})

test_that("the covariance of the esoph fit equals glm's", {
  formula <- cbind(ncases, ncontrols) ~ agegp + alcgp
  ours <- quietly(ridgelab(formula, unordered(esoph), "ml", binomial))
  theirs <- function(family) vcov(glm(formula, family, unordered(esoph), start = coef(ours)))
  expect_close(vcov(ours), theirs(quasibinomial))
  expect_close(vcov(quietly(update(ours, sigma2 = 1))), theirs(binomial))
})

test_that("VIFs equal car's", {
  skip_if_not_installed("car")
  expect_close(diagnose(mpg ~ ., mtcars)$vif, unname(car::vif(lm(mpg ~ ., mtcars))))
  weighted <- lm(mpg ~ wt + factor(cyl) + hp, mtcars, weights = carb)
  expect_close(diagnose(weighted)$vif, unname(car::vif(weighted)[, "GVIF"]))
  logistic <- glm(case ~ spontaneous + induced + parity, binomial, infert)
  logistic <- update(logistic, start = coef(logistic))
  expect_close(diagnose(logistic)$vif, unname(car::vif(logistic)))
})

test_that("a model's VIFs go by its own terms, contrasts and weights", {
  skip_if_not_installed("car")
  data <- transform(mtcars, cyl = factor(cyl), gear = ordered(gear))
  models <- list(
    lm(mpg ~ poly(hp, 3, raw = TRUE) + qsec + splines::ns(wt, 2), data),
    lm(mpg ~ wt * cyl + hp, data, contrasts = list(cyl = "contr.sum")),
    lm(mpg ~ wt * gear + (am == 1), data),
    glm(carb ~ wt + hp + cyl, quasipoisson, data, offset = log(drat)),
    glm(vs ~ wt + drat + disp, binomial("probit"), data),
    glm(mpg ~ wt + hp + cyl, Gamma, data, weights = carb),
    glm(carb ~ wt + hp + cyl, poisson("sqrt"), data),
    glm(carb - 1 ~ wt + hp + drat, quasi("log", "mu^2"), data, start = numeric(4), maxit = 200)
  )
  for (model in models) {
    # A glm's weights are those of its last step but one, so it starts again from its answer.
    for (again in seq_len(30 * inherits(model, "glm"))) model <- update(model, start = coef(model))
    theirs <- cbind(suppressMessages(car::vif(model)))
    expect_close(with(quietly(diagnose(model)), setNames(vif, term)), theirs[, 1])
  }
  quietly(expect_close(diagnose(formula(models[[1]]), data)$vif, diagnose(models[[1]])$vif))
  expect_length(diagnose(lm(mtcars$mpg ~ cars_x))$vif, 10)
  skip_if_not_installed("mgcv")
  expect_error(diagnose(mgcv::gam(mpg ~ s(wt) + hp, data = data)), "concurvity")
})

test_that("ridge equals lm.ridge", {
  skip_if_not_installed("MASS")
  k <- c(0.01, 1, 30)
  theirs <- coef(MASS::lm.ridge(Employed ~ ., longley, lambda = k))
  ours <- quietly(ridge_path(Employed ~ ., longley, values = k, scale = "sd-pop"))
  expect_close(as.matrix(details(ours)$coefficients[-1]), theirs, ignore_attr = TRUE)
})

test_that("principal component regression equals pls's", {
  skip_if_not_installed("pls")
  theirs <- pls::pcr(mpg ~ ., data = mtcars, scale = TRUE)
  for (r in c(1, 3, 9)) {
    expect_close(fitted(ridgelab(mpg ~ ., mtcars, sprintf("pcr(r=%d)", r))), fitted(theirs)[, , r])
  }
})

test_that("ridge equals glmnet at the lambda that it reports", {
  skip_if_not_installed("glmnet")
  x <- cars_x[, c("cyl", "disp", "hp", "wt")]
  responses <- list(gaussian = mtcars$mpg, binomial = mtcars$am, poisson = mtcars$carb)
  for (family in names(responses)) {
    y <- responses[[family]]
    ours <- quietly(ridgelab(x, y, "ridge(k=0.1)", family, weights = mtcars$gear))
    theirs <- glmnet::glmnet(
      x, y, family, weights = mtcars$gear, alpha = 0, lambda = glance(ours)$glmnet.lambda,
      thresh = 1e-24
    )
    expect_close(coef(ours), coef(theirs)[, 1])
  }
})
