# Each row's influence on the unshrunk fit. A fit does not pay for these measures:
# they come from fitting again when they are asked for.

# A column for each measure, and a row for each row of the model frame or the data.
influence_of <- function(object) {
  table <- refit(object, residuals = TRUE)$tables[["residuals"]]
  places <- match(seq_len(object$input$columns$rows), table$row)
  measures <- c("leverage", "studentized", "cooks_distance")
  lapply(setNames(nm = measures), function(name) {
    values <- setNames(as.double(table[[name]])[places], rownames(object$input$design$frame))
    naresid(object$na.action, values)
  })
}

hatvalues.ridgelab <- function(model, ...) influence_of(model)$leverage

rstudent.ridgelab <- function(model, ...) influence_of(model)$studentized

cooks.distance.ridgelab <- function(model, ...) influence_of(model)$cooks_distance
