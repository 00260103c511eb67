# Methods that change how the model is trained. pre.yaml explains the keys.
adversarial_debiasing:
  title: Adversarial debiasing
  description: Trains a network against an adversary that tries to tell the group from its output.
  paper: Zhang et al. 2018, Mitigating Unwanted Biases with Adversarial Learning
  ml_problem: [classification, regression]
  extra: torch
  addresses:
    targets:
      statistical_parity: The network is rewarded when its output says nothing about the group.
      equalized_odds: When the adversary also sees the true outcome, the network learns to make the same errors in every group.
  limitations:
    reliance_on_data: Two networks must be learned, and the adversary needs many examples of each group.
    complexity: Two networks are trained against each other, and the contest can oscillate instead of settling.
    reliance_on_estimator: It needs gradients, so its own network takes the place of your model.
    model_performance: On tables a small network is usually less accurate than boosted trees.
    reliance_on_parameters: The adversary's weight sets the gap only indirectly, so several weights have to be tried.
    needs_retraining: It trains a new network from scratch.
    not_exportable: The file holds trees and linear learners, and no network.
  conflicts:
    fairness_accuracy_tradeoff: The network gives up the signal that would help the adversary.
    interpretability: A network's weights do not say why a person was refused.
    between_metrics: An output that hides the group cannot stay calibrated for groups whose outcome rates differ.

prejudice_remover:
  title: Prejudice remover
  description: Fits a linear model with a penalty on what its output reveals about the group.
  paper: Kamishima et al. 2012, Fairness-Aware Classifier with Prejudice Remover Regularizer
  ml_problem: [classification, regression]
  addresses:
    targets:
      statistical_parity: The penalty is the mutual information of output and group, which is zero exactly at parity.
  limitations:
    assumption_of_linearity: The score is a weighted sum of the features, with no interactions.
    reliance_on_estimator: Its own linear model takes the place of yours.
    model_performance: A linear model is usually less accurate than boosted trees even before the penalty.
    reliance_on_parameters: The penalty's weight has no plain meaning, and the gap that it gives differs from table to table.
    needs_retraining: It fits a new linear model.
    not_exportable: Its own linear model is not one that the file can hold.
  conflicts:
    fairness_accuracy_tradeoff: The penalty pulls the weights away from those that predict best.
    between_metrics: Pulling the groups' mean scores together moves them away from the groups' real outcome rates.

exponentiated_gradient:
  title: Exponentiated gradient
  description: Trains your model many times with changing costs, and mixes the fits to stay within a gap.
  paper: Agarwal et al. 2018, A Reductions Approach to Fair Classification; Agarwal et al. 2019, Fair Regression
  ml_problem: [classification, regression]
  regression: [equal_loss]
  classification_only: [randomized_decisions, transparency, between_metrics]
  addresses:
    enforces:
      statistical_parity: It reprices each group's rows until the selection rates are within your limit.
      equalized_odds: It reprices each group's errors until both error rates are within your limit.
      equal_opportunity: It reprices wrongful refusals until the true positive rates are within your limit.
    targets:
      equal_loss: It shifts weight to the worst-served groups, which helps as far as their loss can be lowered at all.
  limitations:
    complexity: The result is a weighted mixture of several fitted models.
    overfitting: The mixture is chosen to just meet the limit on the training rows, so the gap among new people can be wider.
    reliance_on_estimator: The learner must honor row weights, through which the costs reach it.
    reliance_on_fairness_constraints: It holds the one constraint that you choose, and no other.
    computational_cost: It trains the learner again in every round.
    randomized_decisions: Where the mixed models disagree, a random draw decides, except when it aims at equal loss.
    needs_retraining: It trains several new models.
    not_exportable: It mixes several models.
  conflicts:
    fairness_accuracy_tradeoff: It accepts as many extra errors as the limit demands.
    transparency: Some refusals can be explained only by which model the draw picked.
    interpretability: There is no single model to read.
    between_metrics: Holding selection rates equal tends to widen the gap in error rates, and the reverse.

grid_search:
  title: Grid search
  description: Trains your model under a range of costs, and keeps the most accurate fit within a gap.
  paper: Agarwal et al. 2018, A Reductions Approach to Fair Classification; Agarwal et al. 2019, Fair Regression
  ml_problem: [classification, regression]
  regression: [equal_loss]
  addresses:
    enforces:
      statistical_parity: It keeps the most accurate candidate whose selection rates are within your limit.
      equalized_odds: It keeps the most accurate candidate whose two error rates are within your limit.
      equal_opportunity: It keeps the most accurate candidate whose true positive rates are within your limit.
    targets:
      equal_loss: It tries weightings of the groups, and keeps the one that best evens out their loss.
  limitations:
    overfitting: The candidate that just meets the limit in fitting often just misses it among new people.
    reliance_on_estimator: The learner must honor row weights, through which the costs reach it.
    intersectional_fairness: Each further group adds costs that a short search may not cover, and a group of under 30 rows is left unadjusted.
    reliance_on_fairness_constraints: Candidates are judged by the one constraint that you choose.
    needs_retraining: It trains a new model under the chosen costs.
  conflicts:
    fairness_accuracy_tradeoff: More accurate candidates are passed over when they break the limit.
    between_metrics: The candidate that meets one constraint can be worse than the baseline on another.

gerryfair:
  title: GerryFair
  description: Plays a learner against an auditor that keeps finding the worst-treated subgroup.
  paper: Kearns et al. 2018, Preventing Fairness Gerrymandering
  ml_problem: [classification]
  addresses:
    targets:
      predictive_equality: Each round raises the price of false positives in the subgroup whose rate strays furthest.
      equal_opportunity: Each round raises the price of wrongful refusals in the subgroup whose rate strays furthest.
  limitations:
    complexity: The result is a mixture of the rules from many rounds of a two-player game.
    reliance_on_estimator: The prices act on the learner's estimates of outcome and group, so they work only as far as those are right.
    reliance_on_fairness_constraints: It watches one error rate, and weights a subgroup's gap by its size, so a tiny subgroup can still be treated badly.
    infers_group: Each decision applies the subgroups' prices by a model's estimate of which group the person is in.
    randomized_decisions: Where the rounds' rules disagree, a random draw decides.
    needs_retraining: It trains its own estimate of each person's outcome and group.
    not_exportable: It mixes rules over its own models of the outcome and the group.
  conflicts:
    fairness_accuracy_tradeoff: Every subgroup that it protects is one more constraint on the learner.
    transparency: Some refusals can be explained only by which round's rule the draw picked.
    interpretability: There is no single rule to read.
    between_metrics: Evening out one error rate can widen the gap in the other.

meta_fair:
  title: Meta-fair classifier
  description: Finds the most accurate rule that keeps the ratio of the groups' rates above a bound, using the group that a person's features suggest.
  paper: "Celis et al. 2019, Classification with Fairness Constraints: A Meta-Algorithm with Provable Guarantees"
  ml_problem: [classification]
  addresses:
    enforces:
      statistical_parity: It keeps the lowest selection rate above a set share of the highest.
      predictive_parity: It keeps the lowest false discovery rate above a set share of the highest.
  limitations:
    overfitting: The rule that just meets the bound on the training rows can miss it among new people.
    reliance_on_estimator: Its rule is the best one only if the learner's estimates of outcome and group are right.
    reliance_on_fairness_constraints: It holds the ratio of the one rate that you choose.
    infers_group: Each decision shifts the threshold by a model's estimate of which group the person is in.
    needs_retraining: It trains its own estimate of each person's outcome and group.
    not_exportable: It decides from its own models of the outcome and the group.
  conflicts:
    fairness_accuracy_tradeoff: The closer the bound is to 1, the further the rule moves from the most accurate one.
    between_metrics: Equal selection rates and equal false discovery rates exclude each other where outcome rates differ.

adversarially_robust_training:
  title: Adversarially robust training
  description: Trains a network on each row and on the worst small change to it.
  paper: Madry et al. 2018, Towards Deep Learning Models Resistant to Adversarial Attacks
  ml_problem: [classification]
  extra: torch
  improves:
    targets:
      local_lipschitz: The network is penalized wherever a small change to a row moves its output far.
    helps:
      sensitivity: Training on worst-case small changes flattens the output around each row.
      consistency: A smoother output gives neighbors more similar results.
  limitations:
    proxy_variables: It never looks at the groups, so columns that track them work as before.
    reliance_on_estimator: It needs gradients, so its own network takes the place of your model.
    suitability: A small change is well defined for numeric columns, and much less so for categories.
    model_performance: On tables a small network is usually less accurate than boosted trees.
    reliance_on_parameters: The radius decides who counts as similar, and the data does not say what it should be.
    needs_retraining: It trains a new network from scratch.
    not_exportable: The file holds trees and linear learners, and no network.
  conflicts:
    fairness_accuracy_tradeoff: Real sharp steps in the outcome are smoothed away with the spurious ones.
    interpretability: A network's weights do not say why a person was refused.

representation_neutralization:
  title: Representation neutralization
  description: Retrains a network's last layers on averages of people with the same outcome from different groups.
  paper: Du et al. 2021, Fairness via Representation Neutralization
  ml_problem: [classification]
  extra: torch
  addresses:
    targets:
      statistical_parity: The last layers learn from averages across groups, and so stop using what marks a group.
      equalized_odds: People with the same outcome are averaged across groups, so the last layers learn to score them alike.
  limitations:
    indirect_bias: Only the last layers are retrained, so the representation beneath them still encodes the group.
    reliance_on_data: It needs people of each outcome in each group to pair up.
    complexity: It trains in two phases, with a pairing of rows between them.
    reliance_on_estimator: It works on a network's hidden layer, so its own network takes the place of your model.
    model_performance: On tables a small network is usually less accurate than boosted trees.
    reliance_on_parameters: The weight of the smoothing term sets the gap only indirectly.
    needs_retraining: It trains a new network.
    not_exportable: The file holds trees and linear learners, and no network.
  conflicts:
    fairness_accuracy_tradeoff: The last layers lose the predictive signal that differs between groups.
    interpretability: Decisions come from hidden units that match no column.
    between_metrics: Scoring groups alike despite unequal outcome rates weakens calibration within each group.

fairvic:
  title: FairVIC
  description: Trains a network with variance, invariance and covariance terms added to its loss.
  paper: Barker et al. 2024, Learning Fairer Representations with FairVIC
  ml_problem: [classification]
  extra: torch
  addresses:
    targets:
      statistical_parity: The covariance term penalizes predictions that move with the group.
  improves:
    helps:
      counterfactual_fairness: The invariance term penalizes a prediction that changes when a row is shifted to another group's averages.
  limitations:
    reliance_on_data: The covariance is estimated within each batch, which a rare group barely enters.
    reliance_on_estimator: The terms are part of a network's loss, so its own network takes the place of your model.
    conflicting_fairness_requirements: Its three terms and accuracy share one loss, so weight given to one is taken from the others.
    model_performance: On tables a small network is usually less accurate than boosted trees.
    reliance_on_parameters: Each term has a weight to tune, and none of them states a gap.
    needs_retraining: It trains a new network from scratch.
    not_exportable: The file holds trees and linear learners, and no network.
  conflicts:
    fairness_accuracy_tradeoff: The added terms pull the network away from its most accurate weights.
    interpretability: A network's weights do not say why a person was refused.
    between_metrics: Predictions that do not move with the group cannot be calibrated for groups whose outcome rates differ.

fair_boosting:
  title: Fair boosting
  description: Grows boosted trees under a limit on the gap. The result is one plain XGBoost model, which decides without the group.
  paper: "After Cruz et al. 2023, FairGBM: Gradient Boosting with Fairness Constraints"
  ml_problem: [classification, regression]
  regression: [statistical_parity]
  regression_only: [reliance_on_data]
  addresses:
    enforces:
      statistical_parity: Each tree pays for approvals in the favored groups, until the selection rates on held-out rows are within your limit.
      equal_opportunity: Each tree pays for unequal approval of those who deserve it, until the true positive rates on held-out rows are within your limit.
      predictive_equality: Each tree pays for unequal wrongful approvals, until the false positive rates on held-out rows are within your limit.
      equalized_odds: Each tree pays for both kinds of unequal error, until both rates on held-out rows are within your limit.
  limitations:
    proxy_variables: It closes the gap through whatever tracks the group, so the model still learns from such columns.
    reliance_on_estimator: Its own boosted trees take the place of your model.
    reliance_on_fairness_constraints: It holds the one constraint that you choose, and no other.
    reliance_on_data: With few columns that track the group, it cannot make whole distributions of amounts alike, and misses a tight limit.
    needs_retraining: It grows a new model from scratch.
  conflicts:
    fairness_accuracy_tradeoff: It accepts as many extra errors as the limit demands, and more where few columns track the group.
    between_metrics: Holding selection rates equal tends to widen the gap in error rates, and the reverse.
