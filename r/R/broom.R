# nolint start: object_name_linter. The names with dots are broom's.

tidy.ridgelab <- function(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE, ...) {
  table <- contents(x)$tables$coefficients
  link <- if (exponentiate) exp else identity
  rows <- data.frame(
    term = names(x$coefficients),
    estimate = link(table$estimate),
    std.error = table$std_error,
    p.value = table$p_value
  )
  if (conf.int) rows[c("conf.low", "conf.high")] <- link(unname(confint(x, level = conf.level)))
  rows
}

glance.ridgelab <- function(x, ...) {
  facts <- c(x$parameters, contents(x)$facts)
  names <- chartr("_", ".", names(facts))
  list2DF(setNames(facts, replace(names, match(c("n", "aic"), names), c("nobs", "AIC"))))
}

augment.ridgelab <- function(x, data = x$input$design$frame, newdata = NULL, ...) {
  if (!is.null(newdata)) {
    return(cbind(as.data.frame(newdata), .fitted = predict(x, newdata, ...)))
  }
  added <- data.frame(.fitted = fitted(x), .resid = residuals(x))
  if (is.null(data)) {
    return(added)
  }
  data <- as.data.frame(data)
  omitted <- x$na.action
  if (!is.null(omitted) && nrow(data) > nrow(added)) data <- data[-omitted, , drop = FALSE]
  if (!is.null(omitted) && nrow(data) < nrow(added)) added <- added[-omitted, ]
  if (nrow(data) != nrow(added)) refuse("'data' must have the rows that were fitted")
  cbind(data, added)
}

# nolint end
