# Writes one invented table in each format. Run it in this folder, with haven and LibreOffice.
library(haven)

regions <- c(South = 1, "Île" = 2, North = 3)
plain <- data.frame(
  farm = c("Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"),
  sown = as.Date("2023-11-27") + c(0, 17, 45, 94, 95, 130),
  region = names(regions)[c(1, 2, 3, 1, NA, 2)],
  rating = c(1, 2, 5, 4, 3, 5),
  rain = c(1234.5, 0.1, NA, -17.25, 2.675, 1e-7),
  share = c(0.07, 0.145, 0.29, 0.58, 1, 0.035)
)
write.csv(plain, "farms.csv", row.names = FALSE)
write.table(plain, "farms-table.txt")
write.csv2(plain, gzfile("farms-semicolons.csv.gz"))
write_xpt(plain, "farms.xpt")
write_sas(plain, "farms.sas7bdat")

sas <- plain
sas$region <- structure(unname(regions[plain$region]), format.sas = "REGION")
write_sas(sas, "farms-coded.sas7bdat")

coded <- plain
coded$region <- labelled(unname(regions[plain$region]), regions)
coded$rating <- labelled(plain$rating, c(poor = 1, good = 5))

stata <- coded
stata$rain[3] <- tagged_na("a")
write_dta(stata, "farms.dta")

spss <- coded
spss$region <- labelled_spss(c(1, 2, 3, 1, 9, 2), c(regions, Refused = 9), na_values = 9)
spss$rain <- labelled_spss(replace(plain$rain, 3, -998), na_range = c(-999, -990))
write_sav(spss, "farms.sav")

sheet <- plain
sheet$share <- paste0(100 * plain$share, "%")
sheet$rating[2] <- "=1+1"
sheet$rain[3] <- "=NA()"
rows <- capture.output(write.csv(sheet, row.names = FALSE, quote = FALSE, na = ""))
typed <- file.path(tempdir(), "farms.csv")
writeLines(c("Farms in the survey", "", rows, "", "Source: invented"), typed)
system2("soffice", env = "LD_LIBRARY_PATH=", c(
  "--headless", "--infilter=CSV:44,34,76,1,,1033,false,true", "--convert-to", "xlsx", typed
))

survey <- data.frame(
  died = labelled(c(0, 1, 1, 0, 1, 0), c(Survived = 0, Died = 1)),
  often = labelled(c(5, 1, 2, 3, 4, 2), c(Never = 1, "..." = 2, "..." = 3, " " = 4, Always = 5)),
  sex = labelled(c("m", "f", "f", "x", "m", "y"), c(Woman = "f", Man = "m", Else = "x", Else = "y"))
)
write_sav(survey, "survey.sav")

stata_time <- function(count, format) structure(count, format.stata = format)
write_dta(data.frame(
  week = stata_time(c(-1, 3001), "%tw"),
  half = stata_time(c(-1, 115), "%th"),
  quarter = stata_time(c(-1, 230), "%tqCCYY"),
  year = stata_time(c(1959, 2017), "%ty")
), "periods.dta")

days <- c(
  "MMYY", "MMYYS", "YEAR", "NLDATE", "JULIAN", "YYMMDD10", "E8601DA", "QTR", "YYQ", "WEEKV"
)
seconds <- c("DTDATE", "E8601DZ", "DATETIME", "NLDATM", "MDYAMPM")
sas_time <- function(formats, count) {
  lapply(setNames(nm = formats), function(format) structure(count, format.sas = format))
}
write_xpt(as.data.frame(c(
  sas_time(days, c(3653, 3684)),
  sas_time(seconds, c(3653, 3684) * 86400),
  sas_time(c("YEARGRP", "DATEGRP"), c(1, 2))
)), "periods.xpt")
