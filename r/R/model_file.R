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
  .Call(c_save_model, object$handle, path.expand(file), sources, computed, offset)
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
  variables <- Map(variable_sources, as.list(attr(terms, "predvars"))[-1], values)
  labelled <- function(i, names) {
    if (length(variables[[i]])) setNames(variables[[i]], labels_of(values[[i]], names[i]))
  }
  sources <- lapply(seq_len(ncol(uses)), function(term) {
    used <- unname(which(uses[, term]))
    if (length(used) == 1) {
      return(labelled(used, names(values)))
    }
    if (!any(vapply(values[used], is_categorical, TRUE))) {
      Reduce(products, lapply(used, labelled, rownames(uses)))
    }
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
  if (is_categorical(values)) {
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

# R's functions that the formula language has, with the same meaning. `max` and `lag` have another.
shared_functions <- c(
  setNames(nm = c("(", "+", "-", "*", "/", "^", "<", ">", "<=", ">=", "==", "!=", "sqrt", "abs")),
  setNames(nm = c("exp", "log", "log1p", "log2", "log10", "floor", "sign")),
  I = "(", ceiling = "ceil", pmin = "min", pmax = "max"
)

# NULL if the formula language cannot say the same.
translated <- function(expression) {
  if (!is.call(expression)) {
    return(if (is.name(expression)) expression else if (is.numeric(expression)) expression + 0)
  }
  name <- shared_functions[deparse1(expression[[1]])]
  arguments <- lapply(as.list(expression)[-1], translated)
  known <- !is.na(name) && is.null(names(arguments)) && all(lengths(arguments) > 0)
  if (known && (name != "log" || length(arguments) == 1)) as.call(c(as.name(name), arguments))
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
