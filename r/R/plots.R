# Calls a drawing function with the user's settings in place of the defaults.
draw <- function(how, defaults, ...) do.call(how, modifyList(defaults, list(...)))

# A row for each label, the first on top. Returns their heights.
dot_rows <- function(values, labels, defaults, ...) {
  draw(dotchart, c(list(x = rev(values), labels = rev(labels), pch = 19), defaults), ...)
  rev(seq_along(labels))
}

# Each estimator has a line of its own in a term's row, so the interval goes with its point.
plot.ridgelab <- function(x, ...) {
  table <- details(x)$coefficients
  slopes <- table$term != "(Intercept)"
  if (is.matrix(x$coefficients)) table$term <- coefficient_labels(x)
  table <- table[slopes, ]
  shown <- table[c("estimate", "unbiased", "conf_low", "conf_high")]
  # The level of a factor has no standardised value, and an estimate of 0 hides its unit.
  units <- table$standardized / table$estimate
  drawn <- rowSums(shown != 0, na.rm = TRUE) > 0
  standardize <- all(is.finite(units[drawn]))
  if (standardize) shown <- shown * ifelse(drawn, units, 1)
  beside <- is_shrunken(table) && !all(is.na(shown$unbiased))
  label <- paste0(
    if (standardize) "standardised ", "coefficient",
    if (beside) sprintf(" (crosses: %s)", unbiased_name(x))
  )
  defaults <- list(xlim = range(0, shown, finite = TRUE), xlab = label, main = x$method)
  rows <- dot_rows(shown$estimate, table$term, defaults, ...)
  abline(v = 0, col = "grey")
  if (beside) points(shown$unbiased, rows - 0.25, pch = 4)
  if (tests_unbiased(x)) rows <- rows - 0.25
  segments(shown$conf_low, rows, shown$conf_high, rows)
  invisible(x)
}

plot.ridgelab_diagnosis <- function(x, ...) {
  labels <- paste0(x$term, ifelse(is.finite(x$vif), "", " (not finite)"))
  limits <- range(1, 10, x$vif, finite = TRUE)
  dot_rows(x$vif, labels, list(xlim = limits, log = "x", xlab = "variance inflation factor"), ...)
  abline(v = 10, lty = 2)
  invisible(x)
}

plot.ridgelab_comparison <- function(x, ...) {
  loss <- if ("cv_deviance" %in% names(x)) "deviance" else "rmse"
  held_out <- x[[paste0("cv_", loss)]]
  test <- as.double(x[[paste0("test_", loss)]])
  defaults <- list(
    xlim = range(held_out, test, finite = TRUE),
    xlab = paste(loss, "in cross-validation (dots) and on the test rows (crosses)")
  )
  rows <- dot_rows(held_out, x$method, defaults, ...)
  points(test, rows[seq_along(test)], pch = 4)
  invisible(x)
}

plot.ridgelab_path <- function(x, table = "standardized", ...) {
  tables <- contents(x)$tables
  columns <- tables[[match.arg(table, names(tables))]]
  parameter <- names(columns)[1]
  axis <- if (parameter == "k" && all(columns[[1]] > 0)) "x" else ""
  defaults <- list(type = "l", log = axis, xlab = parameter, ylab = table)
  keyed_lines(columns[[1]], do.call(cbind, columns[-1]), defaults, ...)
  invisible(x)
}

plot.ridgelab_study <- function(x, measure = details(x)$facts$rank_by, ...) {
  losses <- tapply(x[[measure]], list(x$cell, factor(x$method, unique(x$method))), mean)
  axis <- if (all(losses > 0, na.rm = TRUE)) "y" else ""
  defaults <- list(type = "b", pch = 19, log = axis, xlab = "cell", ylab = measure)
  keyed_lines(as.integer(rownames(losses)), losses, defaults, ...)
  invisible(x)
}

keyed_lines <- function(x, y, defaults, ...) {
  series <- seq_len(ncol(y))
  style <- list(col = (series - 1) %% 8 + 1, lty = (series - 1) %/% 8 + 1)
  style <- modifyList(style, list(...))
  do.call(matplot, modifyList(c(list(x = x, y = y), defaults), style))
  if (ncol(y) <= 16) {
    legend("topright", colnames(y), col = style$col, lty = style$lty, bty = "n")
  }
}
