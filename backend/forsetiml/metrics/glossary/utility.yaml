each: { kind: utility, problems: [classification], range: 0 to 1, ideal: higher, unit: number }
terms:
  accuracy:
    title: Accuracy
    unit: percent
    formula: P(D=Y)
    meaning: The share of decisions that are right.
    misleads: If 2% of outcomes are favorable, rejecting everyone is 98% accurate.
  balanced_accuracy:
    title: Balanced accuracy
    unit: percent
    formula: (TPR + TNR) / 2
    meaning: Accuracy with both outcomes given equal weight. Guessing scores 0.5.
    misleads: A handful of rows with the rare outcome decide half of it.
  precision:
    title: Precision
    unit: percent
    formula: TP / (TP + FP)
    meaning: Of the favorable decisions, the share that turn out right.
    misleads: Accepting only a few sure cases makes it high.
  recall:
    title: Recall
    unit: percent
    formula: TP / (TP + FN)
    meaning: Of the people with the favorable outcome, the share who get the favorable decision.
    misleads: Accepting everyone makes it 1.
  f1:
    title: F1
    formula: 2 TP / (2 TP + FP + FN)
    meaning: Precision and recall in one number, which is low if either is.
    misleads: It ignores right rejections, so it changes with which outcome is called favorable.
  f1_macro:
    title: Macro F1
    formula: The mean of F1 for the favorable outcome and F1 for the unfavorable one
    meaning: F1 with both outcomes given equal weight.
    misleads: It moves with the base rate, so it does not compare across data sets.
  auc:
    title: AUC
    formula: P(a row with Y=1 scores above a row with Y=0). A tie counts as half
    meaning: How well the scores rank people, at all cutoffs together. Guessing scores 0.5.
    misleads: It says nothing about the cutoff in use, or about whether the scores are right as probabilities.
  brier:
    title: Brier score
    formula: mean (S − Y)²
    ideal: lower
    meaning: How far the probabilities lie from what happened.
    misleads: A rare outcome makes it small for any model.
  mae:
    title: Mean absolute error
    problems: [regression]
    formula: mean |D − Y|
    range: 0 or more, in the target's unit
    ideal: lower
    meaning: How far off a prediction is on average.
    misleads: It does not show whether predictions are too high or too low.
  rmse:
    title: Root mean squared error
    problems: [regression]
    formula: √mean (D − Y)²
    range: 0 or more, in the target's unit
    ideal: lower
    meaning: How far off predictions are, with more weight on large errors.
    misleads: A few extreme rows can decide it.
  r2:
    title: R²
    problems: [regression]
    formula: 1 − mean (D − Y)² / variance of Y
    range: At most 1
    meaning: The share of the outcome's variance that the predictions explain. Always predicting the mean scores 0.
    misleads: It is low where outcomes vary little, even if the errors are small.
