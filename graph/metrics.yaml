# Titles, formulas, meanings and paradigms come from forsetiml.metrics.glossary.
# A metric CAN_BE_IMPROVED_BY each method that aims at the notion that it conforms to.
disparate_impact:
  conforms_to: statistical_parity
  limitations:
    reliance_on_data: A ratio of two small rates swings widely with a handful of decisions.
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
statistical_parity_difference:
  conforms_to: statistical_parity
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
group_mean_difference:
  conforms_to: statistical_parity
  limitations:
    intersectional_fairness: It compares one group with everyone, and says nothing of the others.
max_mean_difference:
  conforms_to: statistical_parity
ks_statistical_parity:
  conforms_to: statistical_parity
  limitations:
    reliance_on_data: The distance between two small samples is large by chance alone.
mutual_information:
  conforms_to: statistical_parity
  limitations:
    reliance_on_data: Estimated from few rows, it is above zero even when the groups are treated alike.
equal_opportunity_difference:
  conforms_to: equal_opportunity
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
average_odds_difference:
  conforms_to: equalized_odds
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
    suitability: It suits gaps that point the same way, since opposite ones cancel to zero.
equalized_odds_difference:
  conforms_to: equalized_odds
error_rate_difference:
  conforms_to: overall_accuracy_equality
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
    suitability: It suits decisions in which a wrongful refusal and a wrongful acceptance hurt equally.
accuracy_parity:
  conforms_to: overall_accuracy_equality
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
    suitability: It suits decisions in which a wrongful refusal and a wrongful acceptance hurt equally.
average_predictive_value_difference:
  conforms_to: conditional_use_accuracy_equality
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
    suitability: It suits gaps that point the same way, since opposite ones cancel to zero.
coefficient_of_variation:
  conforms_to: loss
  limitations:
    suitability: It measures how unevenly errors fall on all people, so it can be large where the groups are treated alike.
generalized_entropy_index:
  conforms_to: loss
  limitations:
    suitability: It measures how unevenly errors fall on all people, so it can be large where the groups are treated alike.
theil_index:
  conforms_to: loss
  limitations:
    suitability: It measures how unevenly errors fall on all people, so it can be large where the groups are treated alike.
auc_parity:
  conforms_to: pairwise_equal_accuracy
  limitations:
    intersectional_fairness: It compares one pair of groups, and says nothing of the others.
    reliance_on_data: A group's AUC needs many people of both outcomes.
    reliance_on_estimator: It needs scores, and cannot be had from decisions alone.

consistency:
  limitations:
    reliance_on_parameters: The distance and the number of neighbors decide who counts as similar.
    proxy_variables: Columns that track the group make a person's neighbors come from their own group.
sensitivity:
  limitations:
    reliance_on_estimator: It needs a model to query, and cannot be had from recorded decisions.
    reliance_on_parameters: The size of a small change is your choice.
local_lipschitz:
  limitations:
    reliance_on_parameters: Its scale is set by the distance that you choose.

total_effect:
  limitations:
    suitability: It counts every path alike, including those that you may find legitimate.
effect_on_treated:
  limitations:
    suitability: It speaks for the members of one group only.
path_specific_effect:
  limitations:
    complexity: It needs a causal graph, and a model for each step of the path.
counterfactual_fairness:
  limitations:
    complexity: It needs a full causal model, which the data alone cannot confirm.
no_proxy_discrimination:
  limitations:
    proxy_variables: It checks only the proxies that you name.
no_unresolved_discrimination:
  limitations:
    indirect_bias: Any bias inside a column that you call resolving is counted as acceptable.
equality_of_effort:
  limitations:
    suitability: It needs a column that people can change by their own effort.
