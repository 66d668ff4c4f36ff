# Data as the core reads it. A block is a vector or a matrix, which is never copied if it holds
# doubles. Its labels name its columns, and NULL stands for x1, x2, ...

refuse <- function(...) stop(..., call. = FALSE)

# The binding calls this for all but plain numbers, and refuses by name what is still not doubles.
as_block <- function(values) {
  if (is_date(values)) {
    return(structure(as.double(as.POSIXct(values)) / 86400, ridgelab_kind = "date"))
  }
  if (NCOL(values) == 1 && is_categorical(values)) {
    kind <- if (is.character(values)) "text" else "factor"
    values <- as.factor(values)
    codes <- unclass(values) - 1
    attr(codes, "ridgelab_kind") <- kind
    return(codes)
  }
  if (mode(values) %in% c("numeric", "logical")) as.double(values) else values
}

is_date <- function(values) inherits(values, c("Date", "POSIXt"))

is_categorical <- function(values) is.factor(values) || is.character(values) || is.logical(values)

# As lm names them.
labels_of <- function(values, name) {
  if (NCOL(values) == 1) {
    return(name)
  }
  paste0(name, if (is.null(colnames(values))) seq_len(ncol(values)) else colnames(values))
}

list_columns <- function(variables, rows, drop_missing) {
  labels <- as.list(names(variables))
  for (i in seq_along(variables)) {
    if (is.matrix(variables[[i]])) labels[[i]] <- labels_of(variables[[i]], labels[[i]])
  }
  check_distinct(unlist(labels))
  list(blocks = variables, labels = labels, rows = rows, drop_missing = drop_missing)
}

# An ordinary matrix, or one of the package Matrix.
is_any_matrix <- function(x) is.matrix(x) || (isS4(x) && inherits(x, "Matrix"))

# Any sparse matrix as a dgRMatrix, whose slots the core views. It stays sparse.
compressed_rows <- function(x) {
  methods::as(methods::as(methods::as(x, "dMatrix"), "generalMatrix"), "RsparseMatrix")
}

# `labels` name the columns of a matrix that has no names.
table_columns <- function(x, labels = NULL) {
  if (isS4(x) && inherits(x, "Matrix")) {
    x <- if (inherits(x, "sparseMatrix")) compressed_rows(x) else as.matrix(x)
  } else if (!is.matrix(x) || !(is.numeric(x) || is.logical(x))) {
    if (!is.data.frame(x)) refuse_as_data(x)
    return(list_columns(unclass(x), .row_names_info(x, 2L), TRUE))
  }
  given <- dimnames(x)[[2]]
  if (!is.null(given)) {
    blank <- is.na(given) | !nzchar(given)
    labels <- if (any(blank)) replace(given, blank, paste0("x", which(blank))) else given
    check_distinct(labels)
  }
  if (is.logical(x)) storage.mode(x) <- "double"
  list(blocks = list(x), labels = list(labels), rows = dim(x)[1], drop_missing = FALSE)
}

refuse_as_data <- function(x) {
  kind <- if (is.matrix(x)) paste(typeof(x), "matrix") else class(x)[1]
  hint <- if (is.vector(x, "numeric")) "; index a matrix with drop = FALSE to keep it one"
  if (is_name(x)) hint <- "; as.formula makes a formula of text"
  refuse("give a formula, a numeric matrix or a data frame, not this ", kind, hint)
}

check_distinct <- function(labels) {
  repeated <- anyDuplicated.default(labels)
  if (repeated) refuse("two columns are named '", labels[repeated], "'")
}

# Values under a name of their own, if there is one.
named <- function(values, name) {
  if (is.null(name) || is.null(values)) values else setNames(list(values), name)
}
