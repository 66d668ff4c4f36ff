save_model <- function(object, file) {
  model <- .Call(c_describe, object$handle)
  design <- object$input$design
  sources <- model$terms
  computed <- logical(length(sources))
  offset <- model$offset
  if (!is.null(design)) {
    found <- term_sources(design)[sources]
    known <- !vapply(found, is.null, TRUE)
    computed[known] <- vapply(found[known], is.call, TRUE)
    sources[known] <- vapply(found[known], source_text, "")
    lacking <- sources[!known]
    if (nzchar(offset)) {
      formula <- offset_source(design)
      offset <- if (is.null(formula)) "offset" else formula
      if (is.null(formula)) lacking <- c(lacking, offset)
    }
    if (length(lacking)) {
      warning(
        "the file cannot compute ", toString(sQuote(lacking, FALSE), 200),
        ", so new data must hold columns of those names; saveRDS keeps the whole formula",
        call. = FALSE
      )
    }
  }
  .Call(c_save_model, object$handle, path.expand(file), sources, computed, offset, design$order)
  invisible(file)
}

load_model <- function(file) {
  handle <- .Call(c_load_model, path.expand(file))
  model <- .Call(c_describe, handle)[c("coefficients", "parameters", "method")]
  structure(c(model, list(handle = handle)), class = "ridgelab_model")
}

source_text <- function(source) deparse1(source, "", control = "digits17")

# By the label of each column of the design, the name or the call that gives it from raw data.
term_sources <- function(design) {
  terms <- design$terms
  uses <- attr(terms, "factors") > 0
  values <- unclass(design$frame)[seq_len(nrow(uses))]
  made <- as.list(attr(terms, "predvars"))[-1]
  variables <- Map(variable_sources, made, values)
  # R computes with a time in seconds, and the formula language in days.
  in_seconds <- function(call) is.call(call) && any(all.vars(call) %in% design$seconds)
  variables[vapply(made, in_seconds, TRUE)] <- list(NULL)
  labelled <- function(i, names) {
    if (length(variables[[i]])) setNames(variables[[i]], labels_of(values[[i]], names[i]))
  }
  # In a product, a condition is an indicator of each outcome. A factor has no formula.
  multipliers <- function(i) {
    if (!is_categorical(values[[i]])) {
      return(labelled(i, rownames(uses)))
    }
    holds <- variables[[i]][[1]]
    if (is.logical(values[[i]]) && is.call(holds)) {
      outcomes <- list(bquote((1 - .(holds))), holds)
      setNames(outcomes, paste0(rownames(uses)[i], c("FALSE", "TRUE")))
    }
  }
  sources <- lapply(seq_len(ncol(uses)), function(term) {
    used <- unname(which(uses[, term]))
    if (length(used) == 1) {
      return(labelled(used, names(values)))
    }
    Reduce(products, lapply(used, multipliers))
  })
  c(list(), unlist(sources, recursive = FALSE))
}

products <- function(left, right) {
  i <- rep(seq_along(left), length(right))
  j <- rep(seq_along(right), each = length(left))
  pairs <- Map(function(a, b) call("*", a, b), left[i], right[j])
  setNames(pairs, paste(names(left)[i], names(right)[j], sep = ":"))
}

# One for each column of the variable, or none. `made` has the constants of the fitted data.
variable_sources <- function(made, values) {
  if (is.name(made)) {
    return(lapply(labels_of(values, as.character(made)), as.name))
  }
  maker <- sub("^(base|stats)::", "", deparse1(made[[1]]))
  if (is_categorical(values) && !is.logical(values)) {
    plain <- maker %in% c("factor", "as.factor") && length(made) == 2 && is.name(made[[2]])
    return(if (plain) list(made[[2]]))
  }
  sources <- switch(maker,
    poly = polynomials(made, colnames(values)),
    scale = standardized(made),
    list(translated(made))
  )
  if (length(sources) == NCOL(values) && !is.null(sources[[1]])) sources
}

# R's functions that the formula language has, with the same meaning. `max` has another.
shared_functions <- c(
  setNames(nm = c("(", "+", "-", "*", "/", "^", "<", ">", "<=", ">=", "==", "!=", "sqrt", "abs")),
  setNames(nm = c("exp", "log", "log1p", "log2", "log10", "floor", "sign")),
  I = "(", ceiling = "ceil", pmin = "min", pmax = "max"
)

# The formula language has 1 and 0 for true and false.
logical_operators <- list(
  "!" = function(a) bquote((.(call("(", a)) == 0)),
  "&" = function(a, b) bquote((min(abs(.(a)), abs(.(b))) > 0)),
  "|" = function(a, b) bquote((max(abs(.(a)), abs(.(b))) > 0))
)

# NULL if the formula language cannot say the same.
translated <- function(expression) {
  if (!is.call(expression)) {
    return(if (is.name(expression)) expression else if (is.numeric(expression)) expression + 0)
  }
  maker <- deparse1(expression[[1]])
  if (maker %in% c("lag", "diff")) {
    return(translated_shift(match.call(shifts_in(NULL)[[maker]], expression)))
  }
  arguments <- lapply(as.list(expression)[-1], translated)
  if (is.null(names(arguments)) && all(lengths(arguments) > 0)) translated_call(maker, arguments)
}

translated_call <- function(maker, arguments) {
  if (maker %in% names(logical_operators)) {
    return(do.call(logical_operators[[maker]], arguments, quote = TRUE))
  }
  name <- shared_functions[maker]
  known <- !is.na(name) && (name != "log" || length(arguments) == 1)
  if (known) as.call(c(as.name(name), arguments))
}

# `call` is to `lag` or `diff`, with its arguments matched.
translated_shift <- function(call) {
  result <- translated(call[["x"]])
  steps <- c(call[["k"]], call[["n"]], call[["lag"]], 1)[[1]]
  times <- c(call[["differences"]], 1)[[1]]
  if (is.null(result) || !is.numeric(steps) || !is.numeric(times)) {
    return(NULL)
  }
  for (i in seq_len(times)) result <- as.call(list(call[[1]], result, steps + 0))
  result
}

standardized <- function(made) {
  x <- translated(made[[2]])
  center <- made[["center"]]
  scale <- made[["scale"]]
  if (!is.null(x) && is.numeric(center) && is.numeric(scale)) {
    list(bquote((.(x) - .(center[[1]])) / .(scale[[1]])))
  }
}

# Orthogonal ones follow a three-term recurrence, whose constants `poly` records in `coefs`.
polynomials <- function(made, labels) {
  x <- translated(made[[2]])
  degrees <- seq_along(labels)
  # Those of several variables have labels such as "1.0". Past degree 10 a formula is too long.
  if (is.null(x) || !identical(labels, as.character(degrees)) || length(degrees) > 10) {
    return(NULL)
  }
  if (isTRUE(made[["raw"]])) {
    return(lapply(degrees, function(degree) call("^", x, degree + 0)))
  }
  alpha <- made[["coefs"]]$alpha
  norms <- made[["coefs"]]$norm2
  if (!is.numeric(alpha)) {
    return(NULL)
  }
  monic <- list(1, bquote((.(x) - .(alpha[1]))))
  for (i in degrees[-1]) {
    ratio <- norms[i + 1] / norms[i]
    monic[[i + 1]] <- bquote(((.(x) - .(alpha[i])) * .(monic[[i]]) - .(ratio) * .(monic[[i - 1]])))
  }
  lapply(degrees, function(i) call("/", monic[[i + 1]], sqrt(norms[i + 2])))
}

offset_source <- function(design) {
  parts <- lapply(offset_expressions(design$terms, design$offset), translated)
  if (all(lengths(parts) > 0)) source_text(Reduce(function(a, b) call("+", a, b), parts))
}
