# Each row's influence on the unshrunk fit. A fit does not pay for these measures:
# they come from fitting again when they are asked for.

# These columns of the core's table of residuals, with a value for each row of the model frame or
# the data. One that the table lacks is NA.
row_measures <- function(object, measures) {
  table <- refit(object, residuals = TRUE)$tables[["residuals"]]
  places <- match(seq_len(object$input$columns$rows), table$row)
  lapply(setNames(nm = measures), function(name) {
    values <- setNames(as.double(table[[name]])[places], rownames(object$input$design$frame))
    naresid(object$na.action, values)
  })
}

influence_of <- function(object) {
  row_measures(object, c("leverage", "studentized", "cooks_distance"))
}

is_robust <- function(object) !is.null(contents(object)$facts[["robust_scale"]])

# The types are those of robustbase.
weights.ridgelab <- function(object, type = c("prior", "robustness"), ...) {
  if (match.arg(type) == "prior") {
    given <- role_values(object, "weights")
    return(if (!is.null(given)) naresid(object$na.action, given))
  }
  if (!is_robust(object)) refuse("robustness weights need the base huber or robust")
  row_measures(object, "weight")$weight
}

hatvalues.ridgelab <- function(model, ...) influence_of(model)$leverage

rstudent.ridgelab <- function(model, ...) influence_of(model)$studentized

cooks.distance.ridgelab <- function(model, ...) influence_of(model)$cooks_distance
