test_that("a gamma fit equals glm", {
  family <- Gamma(link = "log")
  ours <- quietly(ridgelab(mpg ~ wt + hp, mtcars, "ml", family = family, vcov = "classical"))
  theirs <- glm(mpg ~ wt + hp, family, mtcars)
  # Fisher scoring stops early, so glm starts again from its answer.
  for (again in 1:10) theirs <- update(theirs, start = coef(theirs))
  for (generic in list(coef, vcov, fitted, deviance)) expect_close(generic(ours), generic(theirs))
  for (type in c("pearson", "deviance")) {
    expect_close(residuals(ours, type), residuals(theirs, type))
  }
  expect_close(glance(ours)$AIC, AIC(theirs))
  expect_error(ridgelab(mpg ~ wt, mtcars, family = Gamma), "only the log link")
})
