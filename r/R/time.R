# The core finds the time and a panel's units by their values, so it is shown the columns that a
# formula leaves out. It also says which row `lag` and `diff` go back to.

# The columns of the data or, if the formula uses none, its variables and the data frames in it.
source_columns <- function(formula, data) {
  variables <- all.vars(formula)
  if (is.matrix(data)) data <- as.data.frame(data)
  if (is.list(data) && any(variables %in% c(".", names(data)))) {
    columns <- as.list(data)
    if (is.data.frame(data)) {
      return(columns)
    }
  } else {
    where <- c(if (is.environment(data)) data, environment(formula), globalenv())[[1]]
    found <- lapply(setNames(nm = variables), get0, where)
    vectors <- Filter(function(values) is.atomic(values) && length(values) > 1, found)
    columns <- do.call(c, c(lapply(unname(Filter(is.data.frame, found)), as.list), list(vectors)))
  }
  rows <- vapply(columns, NROW, 0)
  columns[rows == c(rows[names(columns) %in% variables], rows)[1]]
}

# The times of the first of these that is a time series.
series_time <- function(...) {
  for (series in list(...)) {
    if (inherits(series, c("ts", "zoo"))) {
      times <- time(series)
      return(if (is.ts(times)) structure(as.vector(times), regular = TRUE) else times)
    }
  }
}

like_a_date <- "(^|[^0-9])[12][0-9]{3}([0-9]{2}){0,2}([^0-9]|$)|[[:alnum:]][-/. ][0-9]{2}([^0-9]|$)"

# As `as_block` codes text, but in the order of its bytes, which is many times quicker to find.
coded <- function(values) {
  if (!is.character(values)) {
    return(values)
  }
  levels <- sort(enc2utf8(unique(values)), method = "radix")
  structure(match(values, levels) - 1, levels = levels, ridgelab_kind = "text")
}

# If each value occurs twice, about 50 pairs meet among 10 sqrt(n) scattered rows.
repeats <- function(values) {
  n <- length(values)
  scattered <- (seq_len(10 * sqrt(n))^2 * 0.6180339887498949) %% 1
  anyDuplicated(if (n < 1e4) values else values[unique(floor(n * scattered) + 1)]) > 0
}

# Those that could be a time or a unit. Distinct words are neither, and would be costly to sort.
candidates <- function(columns) {
  could_be <- function(values) {
    if (!is.character(values)) {
      return(is.null(dim(values)) && (is.numeric(values) || is.factor(values) || is_date(values)))
    }
    first <- head(values, 50)
    dated <- all(is.na(first) | grepl(like_a_date, first, useBytes = TRUE))
    is.null(dim(values)) && (dated || repeats(values))
  }
  columns[vapply(columns, could_be, TRUE) & !duplicated(names(columns)) & nzchar(names(columns))]
}

# Adds the `sources` that are not in the input yet, as columns that are no predictors. `rows` are
# those that `subset` kept.
with_context <- function(input, sources, rows) {
  arguments <- input$arguments
  frame <- input$design$frame
  own <- unlist(lapply(Filter(is.list, arguments[c("response", "offset", row_roles)]), names))
  asked <- c(arguments[["predictors"]], arguments[["unpenalized"]])
  unused <- !names(sources) %in% c(unlist(input$columns$labels), own, asked)
  if (!any(unused) || identical(arguments[["time"]], "none")) {
    return(input)
  }
  omitted <- attr(frame, "na.action")
  if (is.null(rows) && length(omitted)) rows <- seq_len(NROW(sources[[1]]))[-omitted]
  if (nrow(frame) != if (is.null(rows)) NROW(sources[[1]]) else length(rows)) {
    return(input)
  }
  context <- candidates(sources[unused])
  if (!is.null(rows)) context <- lapply(context, `[`, rows)
  input$columns$blocks <- c(input$columns$blocks, lapply(context, coded))
  input$columns$labels <- c(input$columns$labels, names(context))
  input$columns$context <- names(context)
  input
}

# A fit keeps, of the columns that its formula left out, only those that it found a use for.
without_idle_context <- function(input, facts) {
  columns <- input$columns
  idle <- setdiff(columns$context, c(facts[["time"]], facts[["group"]]))
  kept <- !names(columns$blocks) %in% idle
  input$columns[c("blocks", "labels", "context")] <- list(
    columns$blocks[kept], columns$labels[kept], setdiff(columns$context, idle)
  )
  input
}

# Which of `lag` and `diff` the expression calls.
shifts_called <- function(expression) {
  count <- function(names) c(lag = sum(names == "lag"), diff = sum(names == "diff"))
  all <- count(all.names(expression))
  if (any(all > 0)) names(which(all > count(all.vars(expression, unique = FALSE))))
}

# The order that `lag` and `diff` follow in the `sources`, or NULL if the formula calls neither.
# It is found at its first use, since a call such as diff(range(x)) needs none.
row_order <- function(formula, beside, options, sources, outcomes) {
  called <- shifts_called(as.call(c(quote(list), formula, Filter(is.language, beside))))
  if (!length(called)) {
    return(NULL)
  }
  if (!length(sources)) refuse("lag and diff need variables of one length")
  roles <- options[names(options) %in% c("time", "group")]
  for (role in intersect(names(roles), names(beside))) {
    values <- eval(beside[[role]], sources, environment(formula))
    roles[[role]] <- named(values, if (is_name(roles[[role]])) roles[[role]])
  }
  taken <- c(outcomes, unlist(lapply(Filter(is.list, roles), names)))
  columns <- lapply(candidates(sources[!names(sources) %in% taken]), coded)
  input <- list(columns = list_columns(columns, NROW(sources[[1]]), TRUE), arguments = roles)
  list2env(list(called = called, input = input))
}

# All that is needed to follow the order, also in other data.
settings_of <- function(order) {
  if (is.null(order$settings)) {
    found <- .Call(c_row_order, order$input)
    order$notes <- found$notes
    order$settings <- c(found$settings, list(called = order$called))
    # The rows of a ts are in order and have no gaps, so new data need no times.
    is_ts <- isTRUE(attr(order$input$arguments$time, "regular"))
    if (is_ts) order$settings[c("time", "step")] <- list("", 0)
  }
  order$settings
}

new_row_order <- function(settings, terms, data) {
  sources <- source_columns(terms, data)
  if (!length(sources)) refuse("the new data lack the variables of the formula")
  if (!settings$time %in% c("", names(sources))) {
    times <- series_time(data, sources[[1]])
    if (is.null(times)) refuse("lag and diff follow '", settings$time, "', which the new data lack")
    sources[[settings$time]] <- times
  }
  columns <- sources[names(sources) %in% c(settings$time, settings$group)]
  input <- list(columns = list_columns(columns, NROW(sources[[1]]), TRUE), arguments = list())
  list(called = settings$called, input = input, settings = settings)
}

# `lag` and `diff` as a formula sees them. They keep every row, with NA where no earlier one is.
shifts_in <- function(order) {
  is_variable <- function(x) NROW(x) == order$input$columns$rows
  earlier <- function(x, steps) {
    if (!is_variable(x)) refuse("lag takes a variable with a value for each row")
    if (!is.numeric(steps) || !isTRUE(steps >= 1) || steps != floor(steps)) {
      refuse("the number of steps of lag or diff is a whole number, 1 or more")
    }
    rows <- .Call(c_earlier_rows, order$input, settings_of(order), min(steps, NROW(x)))
    if (is.matrix(x)) x[rows, , drop = FALSE] else unname(x[rows])
  }
  untimed <- function(x) if (inherits(x, c("ts", "zoo"))) drop(as.matrix(x)[, ]) else x
  list(
    lag = function(x, k = 1, n = k) earlier(untimed(x), n),
    diff = function(x, lag = 1, differences = 1) {
      if (!is_variable(x)) {
        return(base::diff(x, lag, differences))
      }
      x <- if (is_date(x)) as.vector(as_block(x)) else untimed(x)
      for (i in seq_len(differences)) x <- x - earlier(x, lag)
      x
    }
  )
}

with_shifts <- function(formula, order) {
  if (!is.null(order)) {
    shifts <- shifts_in(order)[order$called]
    environment(formula) <- list2env(shifts, parent = environment(formula))
  }
  formula
}
