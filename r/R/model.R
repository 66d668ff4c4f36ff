predict.ridgelab_model <- function(object, newdata = NULL, type = c("response", "link"),
                                   interval = c("none", "confidence", "prediction"),
                                   level = 0.95, offset = NULL, ...) {
  options <- list(
    link = !missing(type) && match.arg(type) == "link",
    interval = if (!missing(interval)) match.arg(interval), level = level, ...
  )
  input <- object$input
  if (!is.null(newdata)) {
    return(predict_rows(object, new_input(object, newdata, offset), rownames(newdata), options))
  }
  if (is.null(input)) refuse("a loaded model needs 'newdata'")
  if (!is.null(offset)) refuse("'offset' goes with 'newdata'")
  rows <- rownames(input$design$frame)
  napredict(object$na.action, predict_rows(object, input, rows, options))
}

predict_rows <- function(object, input, rows, options = list()) {
  table <- announce(.Call(c_predict, object$handle, input, options))$columns
  if (length(table) == 1) {
    return(setNames(table[[1]], rows))
  }
  matrix(unlist(table, use.names = FALSE), ncol = 3, dimnames = list(rows, c("fit", "lwr", "upr")))
}

new_input <- function(object, data, offset) {
  design <- object$input$design
  model <- .Call(c_describe, object$handle)
  if (!is.null(offset) && (!is.null(design) || !nzchar(model$offset))) {
    refuse("this model takes no offset apart from 'newdata'")
  }
  if (is.null(design)) {
    columns <- table_columns(data, place_labels(data, model$by_place))
    if (!is.null(offset) && model$offset %in% unlist(columns$labels)) {
      refuse("'newdata' has the offset already, in its column '", model$offset, "'")
    }
  } else {
    frame <- new_frame(design, if (is.matrix(data)) as.data.frame(data) else data)
    columns <- frame_columns(frame)
    offset <- model.offset(frame)
  }
  list(columns = columns, arguments = list(offset = named(offset, model$offset)))
}

# The columns of a matrix without names are the model's terms in order, or else x1, x2, ...
place_labels <- function(data, terms) {
  if (!is.matrix(data) || !is.null(colnames(data)) || is.null(terms)) {
    return(NULL)
  }
  if (ncol(data) != length(terms)) {
    refuse("the matrix has ", ncol(data), " unnamed columns, but the model has ", length(terms))
  }
  terms
}

print.ridgelab_model <- function(x, digits = 4, ...) {
  if (!is.null(x$call)) cat("Call: ", paste(deparse(x$call), collapse = "\n"), "\n", sep = "")
  values <- vapply(x$parameters, format, "", digits = digits)
  cat("Method: ", x$method, sprintf(", %s = %s", names(values), values), "\n\n", sep = "")
  print(x$coefficients, digits = digits)
  invisible(x)
}
