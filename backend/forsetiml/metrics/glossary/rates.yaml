each: { kind: rate, paradigm: group, problems: [classification], range: 0 to 1, unit: percent }
terms:
  base_rate:
    title: Base rate
    formula: P(Y=1)
    meaning: The share of people whose recorded outcome is favorable.
    misleads: Recorded outcomes can carry past discrimination, so a lower base rate need not mean less merit.
  selection_rate:
    title: Selection rate
    formula: P(D=1)
    meaning: The share of people who get the favorable decision.
    misleads: It counts only the people in the file, not those who were put off from applying.
  true_positive_rate:
    title: True positive rate
    formula: TPR = TP / (TP + FN)
    ideal: higher
    meaning: Of the people with the favorable outcome, the share who get the favorable decision.
    misleads: Accepting everyone makes it 1.
    peers: Fairlearn gives 0 where a rate has no rows to be measured on. Here every such rate is undefined.
  false_positive_rate:
    title: False positive rate
    formula: FPR = FP / (FP + TN)
    ideal: lower
    meaning: Of the people with the unfavorable outcome, the share who get the favorable decision.
    misleads: This error benefits the person. Being wrongly labelled high risk is a false negative here.
  true_negative_rate:
    title: True negative rate
    formula: TNR = TN / (FP + TN)
    ideal: higher
    meaning: Of the people with the unfavorable outcome, the share who get the unfavorable decision.
    misleads: Rejecting everyone makes it 1.
  false_negative_rate:
    title: False negative rate
    formula: FNR = FN / (TP + FN)
    ideal: lower
    meaning: Of the people with the favorable outcome, the share who are wrongly turned down.
    misleads: It is too low if the outcomes of rejected people were never learned and stand as unfavorable.
  positive_predictive_value:
    title: Positive predictive value
    formula: PPV = TP / (TP + FP)
    ideal: higher
    meaning: Of the favorable decisions, the share that turn out right.
    misleads: It rises with the base rate, and with accepting only the surest cases.
  negative_predictive_value:
    title: Negative predictive value
    formula: NPV = TN / (TN + FN)
    ideal: higher
    meaning: Of the unfavorable decisions, the share that turn out right.
    misleads: It is high for any model when the favorable outcome is rare.
  false_discovery_rate:
    title: False discovery rate
    formula: FDR = FP / (TP + FP)
    ideal: lower
    meaning: Of the favorable decisions, the share that turn out wrong.
    misleads: It is easily confused with the false positive rate, which divides by outcomes and not by decisions.
  false_omission_rate:
    title: False omission rate
    formula: FOR = FN / (TN + FN)
    ideal: lower
    meaning: Of the unfavorable decisions, the share that turn out wrong.
    misleads: It can be low in a group with a low base rate even when most of its qualified people are rejected.
  true_positives:
    title: True positives
    unit: count
    formula: TP = the rows with D=1 and Y=1
    range: &count 0 to the number of rows
    meaning: People who rightly get the favorable decision.
    misleads: &size A count grows with the group, so compare rates. It is exact for these rows; its interval is for another sample of the same size.
  false_positives:
    title: False positives
    unit: count
    formula: FP = the rows with D=1 and Y=0
    range: *count
    meaning: People who wrongly get the favorable decision.
    misleads: *size
  true_negatives:
    title: True negatives
    unit: count
    formula: TN = the rows with D=0 and Y=0
    range: *count
    meaning: People who rightly get the unfavorable decision.
    misleads: *size
  false_negatives:
    title: False negatives
    unit: count
    formula: FN = the rows with D=0 and Y=1
    range: *count
    meaning: People who wrongly get the unfavorable decision.
    misleads: *size
  mean_outcome:
    title: Mean outcome
    unit: number
    problems: [regression]
    formula: E[Y]
    range: In the target's unit
    meaning: The average recorded value.
    misleads: A few extreme values can move it far from what is typical.
  mean_prediction:
    title: Mean prediction
    unit: number
    problems: [regression]
    formula: E[D]
    range: In the target's unit
    meaning: The average predicted value. Without predictions, the average recorded value.
    misleads: Groups with the same mean can differ widely at the top and the bottom.
