# Times one contender on one workload: contenders.R NAME FOLDER TASK FAMILY N P WEIGHTED INTERVALS.

given <- as.list(commandArgs(TRUE))
names(given) <- c("name", "folder", "task", "family", "n", "p", "weighted", "intervals")
k <- 100

x <- NULL
y <- NULL
weights <- NULL
if (given$task != "study") {
  n <- as.numeric(given$n)
  p <- as.numeric(given$p)
  connection <- file(file.path(given$folder, "data.bin"), "rb")
  x <- matrix(readBin(connection, "double", n * p), n)
  y <- readBin(connection, "double", n)
  weights <- if (given$weighted == "True") readBin(connection, "double", n)
  close(connection)
}

# Makes the call that is timed.
ours <- function() {
  study <- file.path(given$folder, "study.toml")
  rule <- switch(given$task, "default" = "auto", "leave-one-out" = "loocv", "10-fold" = "cv", k)
  method <- sprintf("ridge(k=%s)", rule)
  scale <- if (rule == k) "none" else "unit"
  fit <- function() {
    ridgelab(x, y, method,
      family = given$family, weights = weights, scale = scale, intervals = given$intervals
    )
  }
  model <- if (given$task == "predict") fit()
  switch(given$task,
    "study" = function() simulate_study(study, seed = 1, threads = 1)$mse,
    "VIFs" = function() diagnose(x, depth = "vif")$vif,
    "diagnose" = function() diagnose(x)$vif,
    "diagnose --all" = function() diagnose(x, y, depth = "all")$vif,
    "compare" = function() compare_methods(x, y, seed = 1)$cv_rmse,
    "predict" = function() predict(model, x),
    function() coef(fit())[-1]
  )
}

peers <- list(
  glmnet = function() {
    # The default path for ridge stops far short of the best k.
    lambda <- 10^seq(2, -5, length.out = if (given$family == "gaussian") 100 else 50)
    fit <- glmnet::cv.glmnet(x, y, family = given$family, alpha = 0, lambda = lambda)
    coef(fit, s = "lambda.min")[-1]
  },
  car = function() car::vif(lm(y ~ ., data.frame(x, y))),
  MASS = function() {
    fit <- MASS::lm.ridge(y ~ x, lambda = 10^seq(-2, 6, length.out = 100))
    coef(fit)[which.min(fit$GCV), -1]
  }
)

megabytes <- function(field) {
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
}

if (given$name == "R") library(ridgelab) else invisible(loadNamespace(given$name))
timed <- if (given$name == "R") ours() else peers[[given$name]]
options(warn = -1)
invisible(gc())
cat("5", file = "/proc/self/clear_refs")
before <- megabytes("VmRSS")
times <- numeric()
while (sum(times) < 2 || (length(times) < 2 && times[1] < 10)) {
  start <- unclass(Sys.time())
  answer <- timed()
  end <- unclass(Sys.time())
  times <- c(times, end - start)
  if (length(times) == 1) memory <- megabytes("VmHWM") - before
}
cat(sprintf(
  '{"seconds": %.9f, "megabytes": %f, "answer": [%s]}\n',
  min(times), memory, paste(sprintf("%.17g", head(answer, 1e5)), collapse = ", ")
))
