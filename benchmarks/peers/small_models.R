# An ensemble of small models in ecospat: Rscript small_models.R JOB.json RESULT.json
suppressMessages({
  library(biomod2); library(ecospat); library(jsonlite); library(terra)
})
arguments <- commandArgs(trailingOnly = TRUE)
job <- fromJSON(arguments[1])
rows <- read.csv(job$rows)
layers <- names(job$layers)
set.seed(0)
seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])

training <- seconds({
  data <- BIOMOD_FormatingData(
    resp.name = "taxon", resp.var = rows$presence, expl.var = rows[layers],
    resp.xy = rows[c("x", "y")]
  )
  splits <- sapply(sort(unique(rows$fold)), function(fold) rows$fold != fold)
  colnames(splits) <- paste0("_allData_RUN", seq_len(ncol(splits)))
  # Balanced trees, as Fieldfare's are. A fold leaves this many presences to draw.
  draws <- min(colSums(splits[rows$presence == 1, ]))
  forest <- list(ntree = job$small_forests$trees, sampsize = c(draws, draws))
  options <- bm_ModelingOptions(
    data.type = "binary", models = c("MAXNET", "RF"), strategy = "user.defined",
    user.base = "default", bm.format = data,
    user.val = list(RF.binary.randomForest.randomForest = list(`_allData_allRun` = forest))
  )
  pairs <- ecospat.ESM.Modeling(
    data, DataSplitTable = splits, weighting.score = "SomersD", models = c("MAXNET", "RF"),
    models.options = options
  )
  ensemble <- ecospat.ESM.EnsembleModeling(pairs, weighting.score = "SomersD", threshold = 0)
})
projection <- seconds({
  stack <- setNames(rast(unlist(job$layers)), layers)
  maps <- ecospat.ESM.EnsembleProjection(ecospat.ESM.Projection(pairs, stack), ensemble)
  writeRaster(maps[["EF"]], "suitability.tif", overwrite = TRUE)
})
later <- read.csv(job$later)
scores <- extract(rast("suitability.tif"), later$cell + 1)[, 1]
write_json(
  list(training = training, projection = projection, held_out = list(ensemble = scores)),
  arguments[2], auto_unbox = TRUE
)
