row_roles <- c("time", "group", "fold_column")

is_name <- function(value) is.character(value) && length(value) == 1

has_missing <- function(frame) anyNA(unclass(frame), recursive = TRUE)

formula_input <- function(formula, caller, options) {
  roles <- options[names(options) %in% row_roles]
  roles <- roles[!vapply(roles, identical, TRUE, "none")]
  extras <- c(
    list(weights = substitute(weights, caller), offset = substitute(offset, caller)),
    lapply(roles, function(role) if (is_name(role)) as.name(role) else role)
  )
  # na.omit copies every column even when it omits nothing.
  if_missing <- function(frame) {
    action <- caller$na.action
    if (is.null(action) || !has_missing(frame)) frame else match.fun(action)(frame)
  }
  arguments <- list(
    formula, data = quote(y), subset = substitute(subset, caller), na.action = if_missing,
    drop.unused.levels = TRUE
  )
  frame <- eval(as.call(c(quote(stats::model.frame), arguments, extras)), caller)
  input <- frame_input(frame, options, extras$offset)
  # The core leaves dates and identifiers out of "everything else", but not if they are named.
  open <- "." %in% all.vars(formula) || !is.null(options[["predictors"]])
  if (!open && !all(vapply(input$columns$blocks, is.matrix, TRUE))) {
    input$arguments$predictors <- unlist(input$columns$labels)
  }
  input
}

# `offset` is the expression that was given as that argument.
frame_input <- function(frame, options, offset = NULL) {
  terms <- attr(frame, "terms")
  if (!length(attr(terms, "term.labels"))) refuse("the formula has no predictors")
  columns <- frame_columns(frame)
  if (attr(terms, "intercept") == 0) options$intercept <- FALSE
  design <- list(terms = terms, offset = offset, frame = frame)
  if (has_interactions(terms)) design$levels <- .getXlevels(terms, frame)

  for (role in c("weights", row_roles)) {
    values <- .subset2(frame, paste0("(", role, ")"))
    if (!is.null(values)) options[[role]] <- values
  }
  options$offset <- named(model.offset(frame), offset_name(terms, offset))
  response <- if (attr(terms, "response") == 1) .subset2(frame, 1)
  if (identical(options$family, "binomial") && NCOL(response) == 2) {
    trials <- rowSums(response)
    response <- response[, 1] / ifelse(trials == 0, 1, trials)
    options$weights <- if (is.null(options[["weights"]])) trials else trials * options[["weights"]]
  }
  options$response <- named(response, names(frame)[1])
  list(columns = columns, arguments = options, design = design)
}

has_interactions <- function(terms) any(attr(terms, "order") > 1)

# A factor on its own stays whole, so that the core can penalise its levels alike.
frame_columns <- function(frame) {
  terms <- attr(frame, "terms")
  single <- attr(terms, "order") == 1
  uses <- attr(terms, "factors")[, single, drop = FALSE]
  variables <- as.list(frame)[row(uses)[uses > 0]]
  if (has_interactions(terms)) {
    used <- frame[seq_len(nrow(uses))][rowSums(attr(terms, "factors")) > 0]
    contrasts <- lapply(Filter(is_categorical, used), function(values) "contr.treatment")
    expanded <- model.matrix(terms, frame, if (length(contrasts)) contrasts)
    products <- expanded[, attr(expanded, "assign") %in% which(!single), drop = FALSE]
    rownames(products) <- NULL
    variables <- c(variables, lapply(setNames(nm = colnames(products)), function(j) products[, j]))
  }
  list_columns(variables, nrow(frame), has_missing(frame))
}

# A single offset keeps its expression, from which a saved model computes it.
offset_name <- function(terms, offset) {
  all <- offset_expressions(terms, offset)
  if (length(all) == 1 && is.language(all[[1]])) deparse1(all[[1]])
}

offset_expressions <- function(terms, offset) {
  c(lapply(as.list(attr(terms, "variables"))[attr(terms, "offset") + 1], `[[`, 2), offset)
}

new_frame <- function(design, data, terms = delete.response(design$terms), weights = NULL) {
  arguments <- list(
    terms, quote(data), na.action = na.pass, xlev = design$levels, offset = design$offset,
    weights = weights
  )
  frame <- eval(as.call(c(quote(stats::model.frame), arguments)))
  # model.frame takes what `data` lacks from the formula's environment, where the fitted rows are.
  stale <- is.data.frame(data) && NROW(frame[[1]]) != nrow(data)
  if (stale || !any(all.vars(terms) %in% names(data))) {
    lacking <- setdiff(all.vars(terms), names(data))
    refuse("the new data lack variables of the formula: ", toString(lacking, 80))
  }
  frame
}
