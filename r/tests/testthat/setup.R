Sys.setenv(XDG_STATE_HOME = tempfile())

expect_close <- function(ours, theirs, ...) expect_equal(ours, theirs, tolerance = 1e-9, ...)

quietly <- function(code) suppressWarnings(code, classes = "ridgelab_note")

plain_fit <- function(formula, data, family, method = "ml", ...) {
  quietly(ridgelab(formula, data, method, family, vcov = "classical", time = "none", ...))
}

cars_x <- as.matrix(mtcars[-1])

small_study <- list(
  replications = 2000,
  methods = c("ols", "ridge(k=hkb)", "ridge(k=kibria_med)"),
  design = list(n = c(20, 40), p = 3, correlation = 0.9, beta = "random")
)
