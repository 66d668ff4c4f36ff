\name{tidy.ridgelab}
\alias{tidy.ridgelab}
\alias{glance.ridgelab}
\alias{augment.ridgelab}
\alias{tidy}
\alias{glance}
\alias{augment}
\title{Tidy a Fit}
\description{Methods for broom's generics, which this package also exports.}
\usage{
\method{tidy}{ridgelab}(x, conf.int = FALSE, conf.level = 0.95, exponentiate = FALSE,
     estimator = c("both", "shrunken", "unbiased"), ...)
\method{glance}{ridgelab}(x, ...)
\method{augment}{ridgelab}(x, data = x$input$design$frame, newdata = NULL,
        type.predict = c("response", "link"),
        type.residuals = c("response", "pearson", "deviance"), ...)
}
\arguments{
\item{x}{A fit from \code{\link{ridgelab}}.}
\item{conf.int, conf.level}{Whether to add intervals, and their level.}
\item{exponentiate}{Whether to give estimates and intervals as odds or rate ratios.}
\item{estimator}{Whose rows to give: the method's, those of the unshrunk fit, or both.}
\item{type.predict, type.residuals}{The scale of \code{.fitted}, and the kind of \code{.resid}.}
\item{data}{The data that were fitted; by default the model frame.}
\item{newdata}{Other data, which get predictions alone.}
\item{\dots}{For \code{augment}, passed to \code{\link{predict.ridgelab_model}}. An \code{interval}
  adds \code{.lower} and \code{.upper}.}
}
\value{
\code{tidy} gives a row for each term and \code{estimator}. Only the rows of the estimator that the
summary tests have a \code{statistic}, \code{df}, \code{p.value} and interval.

\code{glance} gives one row of the fit's facts.

\code{augment} gives a row for each observation, with \code{.fitted} and \code{.resid}. Its
\code{.hat}, \code{.stud.resid} and \code{.cooksd} are those of the unshrunk fit. A robust fit adds
\code{.weight}.
}
\examples{
fit <- ridgelab(mpg ~ wt + hp + disp, mtcars)
tidy(fit, conf.int = TRUE)
glance(fit)
head(augment(fit))
}
