# Methods that adjust a trained model's output. pre.yaml explains the keys.
equalized_odds:
  title: Equalized odds
  description: Flips a share of each group's decisions so that the error rates match.
  paper: Hardt et al. 2016, Equality of Opportunity in Supervised Learning
  ml_problem: [classification]
  addresses:
    enforces:
      equalized_odds: A linear program picks the flip rates at which all groups have the same two error rates.
  limitations:
    intersectional_fairness: All groups are brought to error rates that the worst-served one can reach, and a group of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: It holds equalized odds and nothing else.
    model_performance: It ignores the scores, so a clear case is as likely to be flipped as a doubtful one.
    needs_group_at_decision: Each group has its own flip rates.
    randomized_decisions: A random draw decides whose decision is flipped.
    not_exportable: The file cannot make its random draws.
  conflicts:
    fairness_accuracy_tradeoff: It evens out the error rates by adding errors in the better-served groups.
    transparency: A flipped decision has no reason in the person's own facts.
    between_metrics: Equal error rates give unequal predictive values where outcome rates differ.

threshold_optimizer:
  title: Threshold optimizer
  description: Mixes two thresholds for each group, so that the chosen rates match exactly.
  paper: Hardt et al. 2016, Equality of Opportunity in Supervised Learning
  ml_problem: [classification]
  addresses:
    enforces:
      equalized_odds: It puts all groups on the best pair of error rates that each of them can reach.
      statistical_parity: It picks the most accurate selection rate to give to every group.
      equal_opportunity: It picks the most accurate true positive rate to give to every group.
  limitations:
    overfitting: It follows each group's ROC curve to its luckiest corners, so an exact match in fitting loosens among new people.
    intersectional_fairness: A crossed group needs both outcomes for an ROC curve of its own, and one of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: It holds the one constraint that you choose, and no other.
    needs_group_at_decision: Each group has its own thresholds.
    randomized_decisions: A random draw decides for the scores between a group's two thresholds.
    not_exportable: The file cannot make its random draws.
  conflicts:
    fairness_accuracy_tradeoff: No group keeps the threshold that would be most accurate for it.
    transparency: Two people of one group with the same score can get different decisions.
    between_metrics: Matching one set of rates moves the others apart where outcome rates differ.

calibrated_equalized_odds:
  title: Calibrated equalized odds
  description: Replaces some scores of the better-served groups by their base rate, to equalize one error cost and stay calibrated.
  paper: Pleiss et al. 2017, On Fairness and Calibration
  ml_problem: [classification]
  addresses:
    targets:
      balance_positive_class: It withholds scores, up to a set share, to even out the mean score of those with a good outcome.
      balance_negative_class: It withholds scores, up to a set share, to even out the mean score of those with a bad outcome.
      equal_loss: With the weighted cost it evens out how far each group's scores lie from its outcomes.
    helps:
      well_calibration: A withheld score becomes the group's base rate, so scores that were calibrated stay so.
  limitations:
    loss_of_content: For some people the model's score is thrown away.
    reliance_on_estimator: It preserves calibration but does not create it, so the model's scores must already be calibrated in each group.
    intersectional_fairness: The groups are raised toward the cost of the worst-served one, and a group of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: It equalizes the one cost that you choose.
    conflicting_fairness_requirements: Calibration leaves room to equalize only one error cost, and sometimes not even that.
    model_performance: A withheld score carries no information about the person.
    needs_group_at_decision: Each group has its own base rate and share of withheld scores.
    randomized_decisions: A random draw decides whose score is withheld.
    not_exportable: The file cannot make its random draws.
  conflicts:
    fairness_accuracy_tradeoff: It closes the gap only by serving the better-served groups worse.
    transparency: Some people are decided by their group's average instead of their own facts.
    between_metrics: Equalizing one error cost often widens the gap in the other, and in selection rates.

reject_option:
  title: Reject option
  description: Decides the doubtful cases near the threshold in favor of the worse-off groups.
  paper: Kamiran et al. 2012, Decision Theory for Discrimination-Aware Classification
  ml_problem: [classification]
  addresses:
    enforces:
      statistical_parity: It widens the band of doubtful cases until the selection rates are within your limit.
      equal_opportunity: It widens the band of doubtful cases until the true positive rates are within your limit.
  limitations:
    overfitting: The narrowest band that meets the limit in fitting can miss it among new people.
    intersectional_fairness: A small crossed group has too few doubtful cases to bring its rate into line, and one of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: The band is chosen for the one gap that you name.
    needs_group_at_decision: Inside the band, the group alone decides.
  conflicts:
    fairness_accuracy_tradeoff: Inside the band the model's better guess is overruled.
    between_metrics: The favored groups gain false positives along with true ones.

group_thresholds:
  title: Group thresholds
  description: Gives each group its own fixed threshold, as accurate as possible within a gap.
  paper: Jang et al. 2022, Group-Aware Threshold Adaptation for Fair Classification
  ml_problem: [classification]
  addresses:
    enforces:
      statistical_parity: It picks the most accurate thresholds whose selection rates are within your limit.
      equalized_odds: It picks the most accurate thresholds whose two error rates are within your limit.
      equal_opportunity: It picks the most accurate thresholds whose true positive rates are within your limit.
      predictive_equality: It picks the most accurate thresholds whose false positive rates are within your limit.
      predictive_parity: It picks the most accurate thresholds at which an acceptance proves right about equally often.
      negative_predictive_parity: It picks the most accurate thresholds at which a refusal proves right about equally often.
      conditional_use_accuracy_equality: It looks for thresholds at which acceptances and refusals both prove right about equally often.
      overall_accuracy_equality: It picks the best thresholds at which the groups' accuracies are within your limit.
      treatment_equality: It picks the most accurate thresholds at which errors split about alike between the two kinds.
  limitations:
    overfitting: Thresholds that just meet the limit in fitting can miss it among new people.
    intersectional_fairness: A small crossed group has few scores to place a threshold by, and one of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: It holds the one notion that you choose, and no other.
    conflicting_fairness_requirements: One threshold for each group cannot always match two rates at once, as equalized odds asks.
    needs_group_at_decision: Each group has its own threshold, and the variant that does not read the group guesses it.
  conflicts:
    fairness_accuracy_tradeoff: The tighter the limit, the further the thresholds move from the most accurate ones.
    between_metrics: Moving a group's threshold to match one rate changes all of its other rates too.

deterministic_reranking:
  title: Deterministic reranking
  description: Reorders a shortlist so that each group has its share at every depth.
  paper: Geyik et al. 2019, Fairness-Aware Ranking in Search and Recommendation Systems with Application to LinkedIn Talent Search
  ml_problem: [classification]
  addresses:
    enforces:
      statistical_parity: The top of the list is filled in proportion to the groups' shares of the candidates.
  limitations:
    intersectional_fairness: A group whose share comes to less than one place is promised nothing.
    reliance_on_fairness_constraints: It holds the groups' shares of the list, and nothing about errors.
    suitability: It decides a whole batch of candidates, and cannot decide one person as they arrive.
    needs_group_at_decision: Each place on the list is filled according to group.
    not_exportable: The file decides one person at a time, and this decides a batch.
  conflicts:
    fairness_accuracy_tradeoff: A higher-scoring candidate is passed over when another group is due a place.
    transparency: A person's result depends on who else applied.
    between_metrics: Proportional places give unequal predictive values where outcome rates differ.

group_calibration:
  title: Group calibration
  description: Recalibrates each group's scores, so that a score means the same for everyone.
  paper: Chouldechova 2017, Fair Prediction with Disparate Impact; DiCiccio et al. 2023, Detection and Mitigation of Algorithmic Bias via Predictive Rate Parity
  ml_problem: [classification, regression]
  addresses:
    enforces:
      test_fairness: Each score is replaced by the outcome seen at that score in the person's own group.
      well_calibration: The new score is the observed rate of good outcomes, so it can be read as a probability.
  limitations:
    reliance_on_data: It fits a whole curve for each group, which takes many rows at every level of the score.
    overfitting: An isotonic curve follows chance steps where scores are sparse.
    intersectional_fairness: A small crossed group has too few rows for a curve of its own.
    needs_group_at_decision: Each group has its own curve.
    not_exportable: The file cannot hold its curve for each group.
  conflicts:
    between_metrics: Calibrated scores reproduce any difference in outcome rates, so selection and error rates stay unequal or move further apart.

quantile_matching:
  title: Quantile matching
  description: Maps each group's predictions onto one common distribution, keeping the order within the group.
  paper: Chzhen et al. 2020, Fair Regression with Wasserstein Barycenters
  ml_problem: [regression]
  addresses:
    enforces:
      statistical_parity: People at the same rank of their groups get the same prediction, so the distributions coincide.
  improves:
    helps:
      total_effect: With one distribution for all groups, the group no longer shifts the mean prediction.
      counterfactual_fairness: The prediction depends on a person's rank in their group, which stays the same if the group only shifts predictions.
  limitations:
    reliance_on_data: It estimates the whole distribution of predictions in each group.
    intersectional_fairness: A small crossed group has too few predictions to give its own quantiles.
    needs_group_at_decision: A prediction is mapped by its rank in the person's own group.
    not_exportable: The file cannot hold its curve for each group.
  conflicts:
    fairness_accuracy_tradeoff: The squared error grows with the distance between the groups' distributions.
    between_metrics: The same prediction comes to stand for different true values in different groups.
