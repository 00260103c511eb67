# Methods that change the training data. docs/contributing.md shows a whole entry.
#
# `addresses` lists notions by strength, the default aim first. A method `enforces` a notion if it
# closes the gap on the rows that it is fitted to or holds it within a limit, `targets` it if it is
# built to lower the gap, and `helps` it as a side effect. An edge describes the default parameters.
# The optional keys are:
#   improves: individual and causal metrics, by strength
#   regression: the only notions that it addresses in regression
#   classification_only, regression_only: drawbacks that only this form of it has
#   extra: the extra that it needs
reweighing:
  title: Reweighing
  description: Weights the training rows so that every group has the same rate of good outcomes.
  paper: Kamiran and Calders 2012, Data Preprocessing Techniques for Classification without Discrimination
  ml_problem: [classification, regression]
  addresses:
    targets:
      statistical_parity: In the weighted rows the outcome no longer depends on the group, so the model has less reason to separate them.
  limitations:
    proxy_variables: Every feature stays as it was, so columns that track the group can carry much of the gap into the decisions.
    reliance_on_estimator: It has no effect unless the learner honors row weights.
    intersectional_fairness: A crossed group with only a few good outcomes puts a very large weight on those few rows.
    needs_retraining: The weights act only while a model is being trained.
  conflicts:
    fairness_accuracy_tradeoff: The model is fitted to outcome rates that differ from the real ones.
    between_metrics: Scores follow the weighted outcome rates, so they stop being calibrated within each group.

disparate_impact_remover:
  title: Disparate impact remover
  description: Moves each group's feature values toward one common distribution, keeping the order within the group.
  paper: Feldman et al. 2015, Certifying and Removing Disparate Impact
  ml_problem: [classification, regression]
  addresses:
    targets:
      statistical_parity: After a full repair no single column differs between groups, so a model has little to separate them by.
  improves:
    helps:
      total_effect: Aligning each column across groups weakens every path from the group through a feature.
      path_specific_effect: The indirect effect runs through features that the group shifts, and the repair undoes those shifts.
      counterfactual_fairness: A repaired value depends on a person's rank in their group, which stays the same if the group only shifts that column.
      no_proxy_discrimination: A repaired proxy has the same distribution in every group.
  limitations:
    loss_of_content: Real differences between the groups' features are erased along with the unfair ones.
    indirect_bias: Each column is repaired on its own, so a combination of columns can still reveal the group.
    reliance_on_data: It estimates every column's quantiles separately in each group.
    intersectional_fairness: A small crossed group has few rows to give its own quantiles, and one of under 30 rows is left unadjusted.
    model_performance: It repairs every column, including those whose differences the model would not have turned into a gap.
    needs_group_at_decision: A new row is repaired from its own group's quantiles.
    randomized_decisions: People who share a value are spread over the common distribution at random.
    needs_retraining: The model has to be trained on the repaired values.
    not_exportable: Each new row is changed before the model reads it.
  conflicts:
    fairness_accuracy_tradeoff: The features lose whatever predictive power came from differences between groups.
    transparency: The decision rests on repaired values that the person never reported.
    between_metrics: Equal selection from groups with unequal outcome rates makes their predictive values differ.

learning_fair_representations:
  title: Learning fair representations
  description: Describes each person as a blend of a few prototypes that all groups use equally.
  paper: Zemel et al. 2013, Learning Fair Representations
  ml_problem: [classification]
  addresses:
    targets:
      statistical_parity: A term of its loss makes every group use each prototype equally often.
  improves:
    helps:
      consistency: Similar people fall on the same prototypes, and so tend to get the same prediction.
  limitations:
    loss_of_content: All of a person's features are compressed into their closeness to a few prototypes.
    complexity: Prototypes are found by a non-convex search whose result depends on where it starts.
    conflicting_fairness_requirements: Keeping the features, predicting the outcome and hiding the group pull the same prototypes in different directions.
    computational_cost: The prototypes are searched for anew at each parity weight that is tried.
    model_performance: A few prototypes cannot hold the detail that a strong learner would have used.
    reliance_on_parameters: The loss weights and the number of prototypes state no gap, and too much weight on parity gives everyone one decision.
    needs_retraining: The model has to be trained on the new representation.
    not_exportable: Each new row is changed before the model reads it.
  conflicts:
    fairness_accuracy_tradeoff: Information about the outcome is dropped wherever it also reveals the group.
    transparency: The decision rests on a blend of prototypes instead of the person's own values.
    interpretability: The model's inputs are no longer the columns that an analyst knows.
    between_metrics: Equal use of the prototypes ignores real differences in outcome rates, so calibration by group suffers.

relabeling:
  title: Relabeling
  description: Changes the most doubtful training labels until all groups have the same outcome rate.
  paper: Kamiran and Calders 2012, Data Preprocessing Techniques for Classification without Discrimination
  ml_problem: [classification]
  addresses:
    targets:
      statistical_parity: The model learns from labels in which every group succeeds equally often.
  limitations:
    loss_of_content: Recorded outcomes are overwritten with ones that did not happen.
    indirect_bias: A ranker trained on the biased labels chooses whose label changes, so its view of who deserves what is passed on.
    proxy_variables: It changes labels and no feature, so columns that track the group can still carry the gap.
    suitability: It makes sense where labels are judgments that may be wrong, and not where they are facts.
    needs_retraining: The changed labels act only while a model is being trained.
  conflicts:
    fairness_accuracy_tradeoff: The model is taught labels that the real outcomes contradict.
    transparency: The model learns from records that no longer say what happened.
    between_metrics: Scores estimate the altered labels, so they overstate one group's real chances and understate another's.

feature_suppression:
  title: Feature suppression
  description: Finds the features most associated with the group, and removes or weakens them.
  paper: Kamiran and Calders 2012, Data Preprocessing Techniques for Classification without Discrimination
  ml_problem: [classification, regression]
  addresses:
    targets:
      statistical_parity: Without the columns that reveal the group most, the model is less able to treat groups differently.
  improves:
    helps:
      no_proxy_discrimination: A proxy that the model cannot read cannot influence its decisions.
      no_unresolved_discrimination: Removing a column cuts the paths from the group that run through it.
      path_specific_effect: The part of the effect that ran through a removed column is gone.
  limitations:
    loss_of_content: A suppressed column takes its legitimate information with it.
    indirect_bias: Columns are screened one at a time, so several that each look harmless can still reveal the group together.
    proxy_variables: A proxy whose association is just under the threshold is left untouched.
    model_performance: It discards a whole column to remove the part of it that tracks the group.
    reliance_on_parameters: The association above which a column counts as a proxy has no natural value, and is searched for on validation rows.
    needs_retraining: The model has to be trained without the suppressed columns.
  conflicts:
    fairness_accuracy_tradeoff: The columns most tied to the group are often among the most predictive.

prevalence_sampling:
  title: Prevalence sampling
  description: Drops or adds training rows until all groups have the same outcome rate or the same size.
  paper: Kamiran and Calders 2012, Data Preprocessing Techniques for Classification without Discrimination
  ml_problem: [classification, regression]
  addresses:
    targets:
      statistical_parity: In the resampled rows every group has the same share of good outcomes.
  limitations:
    loss_of_content: Rows of the over-represented kinds are dropped, unless you choose a variant that only adds rows.
    proxy_variables: It changes how often rows appear and not what they say, so columns that track the group can still carry the gap.
    overfitting: A learner can memorize the rare rows that were copied many times.
    intersectional_fairness: A small crossed group is filled with copies of the same few people, and one of under 30 rows is left unadjusted.
    needs_retraining: The model has to be trained on the resampled rows.
  conflicts:
    fairness_accuracy_tradeoff: The training rows stop being a true sample of the people to be decided on.
    between_metrics: Scores follow the resampled outcome rates, so they stop being calibrated within each group.

optimized_preprocessing:
  title: Optimized pre-processing
  description: Randomly moves a few features and labels by small steps until the groups' outcome rates match.
  paper: Calmon et al. 2017, Optimized Pre-Processing for Discrimination Prevention
  ml_problem: [classification]
  addresses:
    targets:
      statistical_parity: A linear program limits the gap between the groups' outcome rates in the mapped training rows.
  limitations:
    loss_of_content: Some people's features and labels are replaced by those of another bin.
    proxy_variables: Only a few columns are mapped, and proxies among the others reach the model unchanged.
    reliance_on_data: It estimates how often each combination of bins and outcome occurs in each group.
    complexity: Binning, a distortion cost, a linear program and a random map all stand between the data and the model.
    intersectional_fairness: A crossed group's map is learned from cells that are mostly empty, and a group of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: Only the limit on the training labels' gap is held, and not any limit on the model's decisions.
    conflicting_fairness_requirements: A tight limit on the gap and a tight limit on distortion can leave no solution.
    suitability: It suits tables in which a few coarse columns carry the gap.
    model_performance: It moves people at random whether or not their case is close, which costs more accuracy than shifting a threshold.
    reliance_on_parameters: The distortion budget and the bins decide the result, and neither has a natural value.
    needs_group_at_decision: New rows go through their own group's map.
    randomized_decisions: The map draws each row's new values at random.
    needs_retraining: The model has to be trained on the mapped rows.
    not_exportable: Each new row is changed before the model reads it.
  conflicts:
    fairness_accuracy_tradeoff: The map adds noise to the very columns that predict the outcome gap.
    transparency: The decision can rest on values that were drawn for the person instead of their own.
    between_metrics: Scores estimate the mapped labels, so they stop matching each group's real outcomes.
