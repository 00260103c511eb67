each:
  kind: notion
  paradigm: group
  problems: [classification]
  ideal: 1
  unit: number
  range: Gap 0 to 1. The score, 0 to 1, is the lowest group's rate over the highest's
terms:
  statistical_parity:
    title: Statistical parity
    goal: independence
    problems: [classification, regression]
    formula: P(D=1 | A). For regression, the Kolmogorov-Smirnov distance between the groups' predictions
    range: Gap 0 to 1. The score, 0 to 1, is the lowest group's rate over the highest's; for regression, 1 minus the gap
    meaning: Every group gets the favorable decision equally often.
    misleads: It ignores who qualifies, and a process that rejects everyone has no gap.
    peers: Fairlearn's demographic_parity_difference and demographic_parity_ratio are this gap and score, but they count groups of under 30 rows too.
    related: It is also called demographic parity. Tests of adverse impact, such as the four-fifths rule, are about this notion.
  conditional_statistical_parity:
    title: Conditional statistical parity
    goal: independence
    problems: [classification, regression]
    formula: P(D=1 | A, stratum), less what the legitimate columns explain inside a stratum, with the strata's gaps averaged by their size. For regression, the share of predictions above each of five quantiles of the stratum, at the worst quantile
    range: Gap 0 to 1. The score, 0 to 1, is the strata's mean lowest rate over their mean highest; for regression, 1 minus the gap
    meaning: Among people who are alike in the columns that you call legitimate, every group gets the favorable decision equally often.
    misleads: A legitimate column that is itself shaped by discrimination explains the gap away. With many small strata the gap is mostly noise, so read its interval.
  equal_opportunity:
    title: Equal opportunity
    goal: separation
    formula: P(D=1 | Y=1, A)
    meaning: People with the favorable outcome get the favorable decision equally often in every group.
    misleads: It says nothing about people with the unfavorable outcome, and accepting everyone closes the gap.
    peers: Fairlearn takes the true positive rate of a group without favorable outcomes as 0, which makes a gap. Here it is undefined.
    related: It is also called true positive rate parity.
  predictive_equality:
    title: Predictive equality
    goal: separation
    formula: P(D=1 | Y=0, A)
    meaning: People with the unfavorable outcome get the favorable decision equally often in every group.
    misleads: Positive means favorable here. Studies of risk scores often call the high-risk label positive, and their false positive rate belongs to equal opportunity.
  equalized_odds:
    title: Equalized odds
    goal: separation
    problems: [classification, regression]
    formula: The worse of P(D=1 | Y=1, A) and P(D=1 | Y=0, A). For regression, the mean prediction in quantile bands of Y, with the bands' gaps averaged by their size
    range: Gap 0 to 1. The score, 0 to 1, is the worse of the two ratios. For regression the gap is in the target's unit, and the score is 1 minus the gap over two standard deviations of Y
    meaning: Both kinds of error are equally common in every group.
    misleads: It trusts the recorded outcomes, and it can be met by adding errors to the group that was served better.
    related: It is also called error rate balance.
  balance_positive_class:
    title: Balance for the positive class
    goal: separation
    formula: E[S | Y=1, A]
    range: &balance For probabilities the gap is 0 to 1, and the score is the lowest mean over the highest. Other scores keep their unit, and the score is 1 minus the gap over two standard deviations of S
    meaning: People with the favorable outcome get the same average score in every group.
    misleads: Equal averages can hide different spreads, and with them different decisions at the cutoff.
  balance_negative_class:
    title: Balance for the negative class
    goal: separation
    formula: E[S | Y=0, A]
    range: *balance
    meaning: People with the unfavorable outcome get the same average score in every group.
    misleads: Where base rates differ, calibrated scores cannot be balanced for both classes unless they are perfect.
  overall_accuracy_equality:
    title: Overall accuracy equality
    goal: separation
    formula: P(D=Y | A)
    meaning: Decisions are right equally often in every group.
    misleads: One group's errors can all be wrong rejections and another's wrong approvals, at the same accuracy.
  treatment_equality:
    title: Treatment equality
    goal: separation
    formula: FP / (FP + FN) in each group
    meaning: When a decision is wrong, it is wrong in the person's favor equally often in every group.
    misleads: It ignores how many errors there are, and a good model leaves few rows to measure it on.
  predictive_parity:
    title: Predictive parity
    goal: sufficiency
    formula: P(Y=1 | D=1, A)
    meaning: A favorable decision turns out right equally often in every group.
    misleads: It follows the base rates, so it can differ although everyone faces the same bar. It does not see people who were wrongly rejected.
  negative_predictive_parity:
    title: Negative predictive parity
    goal: sufficiency
    formula: P(Y=0 | D=0, A)
    meaning: An unfavorable decision turns out right equally often in every group.
    misleads: The outcome of a rejected person is often unknown or guessed, as with a loan that was never made.
  conditional_use_accuracy_equality:
    title: Conditional use accuracy equality
    goal: sufficiency
    formula: The worse of P(Y=1 | D=1, A) and P(Y=0 | D=0, A)
    range: Gap 0 to 1. The score, 0 to 1, is the worse of the two ratios
    meaning: Both decisions turn out right equally often in every group.
    misleads: Even calibrated scores usually break it when the groups' scores are spread differently.
  test_fairness:
    title: Test fairness
    goal: sufficiency
    problems: [classification, regression]
    formula: P(Y=1 | score bin, A), less the trend inside each bin, with the bins' gaps averaged by their size. For regression, the mean of Y in bins of the prediction
    range: Gap 0 to 1, and the score is 1 minus the gap. For regression the gap is in the target's unit, and is divided by two standard deviations of Y for the score
    meaning: People with the same score have the same outcomes, whatever their group.
    misleads: Chance alone leaves a gap in every bin, so the value is too high on small groups; the interval and the verdict allow for that. Scores that are equally wrong for all groups pass.
  well_calibration:
    title: Well-calibration
    goal: sufficiency
    formula: The worse of test fairness and the largest |P(Y=1 | score bin, A) − mean S| in each bin, averaged by bin size
    range: Gap 0 to 1, and the score is 1 minus the gap
    meaning: Of the people who score 0.7, 70% have the favorable outcome, in every group.
    misleads: Scores that are off alike for everyone have a large gap, although no group is treated differently, so they are inconclusive and no disparity. Giving each group its base rate as the score passes it.
  equal_loss:
    title: Equal loss
    goal: loss
    problems: [classification, regression]
    formula: Each group's mean log loss. For regression, its mean squared error
    range: Gap 0 or more, in the unit of the loss; for regression it is judged as a share of the variance of Y. The score, 0 to 1, is the lowest mean over the highest
    meaning: The model's predictions are equally far off in every group.
    misleads: A few large errors can decide it, and a group whose outcome is rare is easier to predict and so has a lower loss.
  loss_independence:
    title: Loss independence
    goal: loss
    problems: [classification, regression]
    formula: The Kolmogorov-Smirnov distance between the groups' losses
    range: Gap 0 to 1, and the score is 1 minus the gap
    meaning: Small and large errors are equally common in every group.
    misleads: It reacts to any difference, even between losses that are all too small to matter.
  pairwise_equal_accuracy:
    title: Pairwise equal accuracy
    goal: loss
    problems: [classification, regression]
    formula: P(S is higher for the row with the higher Y), over the pairs with different Y and a member in the group. A tie counts as half
    meaning: The model puts two people in the right order equally often, whichever group one of them is in.
    misleads: A mixed pair counts for both groups, so scoring one whole group too low lowers both values and may leave no gap.
