# A result holds its `notes`, and a `handle` from which its tables are made when they are wanted.

# The binding asks once the work has taken a second.
shows_progress <- function() isTRUE(getOption("ridgelab.progress", interactive()))

# Gives each note as a warning.
announce <- function(result) {
  for (i in seq_along(result$notes)) {
    classes <- c(paste0("ridgelab_", names(result$notes)[i]), "ridgelab_note")
    warning(warningCondition(result$notes[[i]], class = classes))
  }
  result
}

# The main table, which carries the rest of the result.
as_table <- function(result, class = NULL) {
  result <- announce(result)
  table <- main_table(result)
  attr(table, "result") <- result
  class(table) <- c(class, "ridgelab_table", "data.frame")
  table
}

main_table <- function(result) as_data_frame(.Call(c_main_table, result$handle))

# list2DF, less its checks.
as_data_frame <- function(columns) {
  rows <- if (length(columns)) length(columns[[1]]) else 0L
  `attributes<-`(
    columns,
    list(names = names(columns), class = "data.frame", row.names = .set_row_names(rows))
  )
}

result_of <- function(x) {
  fits <- c("ridgelab", "ridgelab_responses", "summary.ridgelab")
  result <- if (inherits(x, fits)) x$result else attr(x, "result")
  if (is.null(result)) refuse("this ", class(x)[1], " holds no ridgelab result")
  result
}

contents <- function(x) .Call(c_contents, result_of(x)$handle)

details <- function(x) {
  all <- contents(x)
  c(
    lapply(all$tables, as_data_frame),
    list(facts = all$facts, verdict = all$verdict, notes = unlist(result_of(x)$notes))
  )
}

render_result <- function(x, format = "text", table = "", digits = 4, width = getOption("width")) {
  .Call(c_render, result_of(x)$handle, format, table, digits, width)
}

print_result <- function(x, digits) {
  cat(render_result(x, digits = digits))
  invisible(x)
}

# Once its rows or columns have been changed, it is an ordinary data frame.
print.ridgelab_table <- function(x, digits = 4, ...) {
  result <- attr(x, "result")
  whole <- !is.null(result) && identical(c(x), c(main_table(result)))
  if (whole) print_result(x, digits) else NextMethod()
}
