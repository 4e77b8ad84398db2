# Five members in R, projected with terra: Rscript five_members.R MINUTES JOB.json RESULT.json
# No fold starts after MINUTES, and the time of the others is scaled up.
suppressMessages({
  library(earth); library(gbm); library(jsonlite)
  library(maxnet); library(randomForest); library(terra)
})
arguments <- commandArgs(trailingOnly = TRUE)
job <- fromJSON(arguments[2])
rows <- read.csv(job$rows)
layers <- names(job$layers)
measured <- setdiff(layers, "classes")
set.seed(0)
seconds <- function(work) sum(system.time(work)[c("user.self", "sys.self")])

# A class that training never saw is taken for the commonest.
as_input <- function(values, classes) {
  values$classes <- factor(values$classes, levels = classes)
  values$classes[is.na(values$classes)] <- classes[1]
  values[layers]
}

fit <- function(training) {
  classes <- names(sort(table(training$classes), decreasing = TRUE))
  x <- as_input(training, classes)
  y <- training$presence
  odds <- sum(y) / sum(1 - y)
  weights <- ifelse(y == 1, 1, odds)
  terms <- c(measured, sprintf("I(%s^2)", measured), "classes")
  list(
    classes = classes,
    odds = odds,
    glm = glm(reformulate(terms, "y"), quasibinomial, cbind(x, y), weights = weights),
    # earth is far slower with weights, so its log-odds are balanced afterwards.
    mars = earth(x, y, glm = list(family = binomial)),
    boosted_trees = gbm.fit(
      x, y, w = weights, n.trees = job$boosted_trees$trees,
      interaction.depth = job$boosted_trees$max_depth, shrinkage = job$boosted_trees$learning_rate,
      keep.data = FALSE, verbose = FALSE
    ),
    random_forest = randomForest(
      x, factor(y), ntree = job$random_forest$trees, sampsize = rep(sum(y), 2),
      nodesize = 2 * job$random_forest$min_leaf_rows - 1
    ),
    # maxnet's own way of adding the presences to the background compares every two rows.
    maxent = maxnet(c(y, rep(0, sum(y))), rbind(x, x[y == 1, ]), addsamplestobackground = FALSE)
  )
}

scores <- function(model, values) {
  x <- as_input(values, model$classes)
  cbind(
    boosted_trees = predict(model$boosted_trees, x, job$boosted_trees$trees, type = "response"),
    glm = predict(model$glm, x, type = "response"),
    mars = plogis(predict(model$mars, x)[, 1] - log(model$odds)),
    maxent = predict(model$maxent, x, type = "logistic")[, 1],
    random_forest = predict(model$random_forest, x, type = "prob")[, "1"]
  )
}

outputs <- function(model, values) {
  members <- scores(model, values)
  votes <- rowSums(members >= 0.5)
  cbind(suitability = rowMeans(members), votes = votes, suitable = votes >= 1)
}

whole_fit <- seconds(model <- fit(rows))
# The middle quarter of the rows is projected, and its time is scaled by the cells with values.
stack <- setNames(rast(unlist(job$layers)), layers)
margin <- round(nrow(stack) * 3 / 8) * yres(stack)
stack <- crop(stack, ext(xmin(stack), xmax(stack), ymin(stack) + margin, ymax(stack) - margin))
projection <- seconds(map <- predict(
  stack, model, fun = outputs, na.rm = TRUE, filename = "map.tif", overwrite = TRUE,
  wopt = list(steps = 2, progress = 0)
))
projection <- projection * job$cells / global(map[[1]], "notNA")[1, 1]
held_out <- NULL
fold_fits <- c()
for (fold in sort(unique(rows$fold))) {
  withheld <- rows$fold == fold
  fold_fits <- c(fold_fits, seconds(members <- scores(fit(rows[!withheld, ]), rows[withheld, ])))
  part <- data.frame(members, ensemble = rowMeans(members), row = which(withheld) - 1)
  held_out <- rbind(held_out, part)
  if (proc.time()[["elapsed"]] > 60 * as.numeric(arguments[1])) break
}
write_json(
  list(
    training = whole_fit + mean(fold_fits) * length(unique(rows$fold)), projection = projection,
    folds = length(fold_fits), rows = held_out$row,
    held_out = as.list(subset(held_out, select = -row))
  ),
  arguments[3], auto_unbox = TRUE, digits = 8
)
