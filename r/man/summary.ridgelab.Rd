\name{summary.ridgelab}
\alias{summary.ridgelab}
\alias{coef.ridgelab}
\alias{deviance.ridgelab}
\alias{vcov.ridgelab}
\alias{confint.ridgelab}
\alias{fitted.ridgelab}
\alias{residuals.ridgelab}
\alias{plot.ridgelab}
\title{Inspect a Fit}
\description{The usual methods for a fit from \code{\link{ridgelab}}.}
\usage{
\method{summary}{ridgelab}(object, ...)
\method{coef}{ridgelab}(object, ...)
\method{deviance}{ridgelab}(object, ...)
\method{vcov}{ridgelab}(object, ...)
\method{confint}{ridgelab}(object, parm, level = details(object)$facts$level, ...)
\method{fitted}{ridgelab}(object, ...)
\method{residuals}{ridgelab}(object, type = c("response", "pearson", "deviance"), ...)
\method{plot}{ridgelab}(x, ...)
}
\arguments{
\item{object, x}{A fit.}
\item{parm, level}{Which coefficients, and the level; by default the fit's.}
\item{type}{The kind of residual.}
\item{\dots}{For \code{plot}, settings of \code{\link{dotchart}}.}
}
\details{
\code{vcov} is the sampling covariance of the shrunken estimator. Intervals built on it alone cover
too seldom, so \code{confint} and the p-values are those of least squares or maximum likelihood
unless the fit had another \code{intervals}.

\code{plot} shows each standardised slope as a dot, the unbiased estimate as a cross, and the interval.
}
\value{As for \code{\link{lm}}. A summary also holds each fact of the fit, such as \code{edf}.}
\examples{
fit <- ridgelab(mpg ~ wt + hp + disp, mtcars)
coef(summary(fit))
confint(fit, level = 0.9)
vcov(fit)
plot(fit)
plot(fitted(fit), residuals(fit))
}
