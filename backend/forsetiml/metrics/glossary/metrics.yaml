each: { kind: metric, paradigm: group, problems: [classification], range: −1 to 1, ideal: 0, unit: number }
terms:
  disparate_impact:
    title: Disparate impact
    formula: P(D=1 | u) / P(D=1 | p)
    range: 0 or more
    ideal: 1
    meaning: How often the unprivileged group gets the favorable decision, as a multiple of how often the privileged group does. Under 0.8 is a common warning sign.
    misleads: When nearly everyone is accepted it stays near 1, even if one group is rejected four times as often. Passing 0.8 is no legal finding.
    related: It is also called the impact ratio. Adverse impact is a substantially lower selection rate for one group. The four-fifths rule (80% rule) of the US Uniform Guidelines on Employee Selection Procedures generally takes a rate under 0.8 of the highest group's as evidence of it.
  statistical_parity_difference:
    title: Statistical parity difference
    problems: &both [classification, regression]
    formula: P(D=1 | u) − P(D=1 | p). For regression, the difference of the mean predictions
    range: −1 to 1; for regression, in the target's unit
    meaning: How much more or less often the unprivileged group gets the favorable decision. Below 0 is to its disadvantage.
    misleads: With rare favorable decisions a small difference can be a large ratio, as with 1% against 3%.
    related: It is also called the mean difference, or the demographic parity difference.
  equal_opportunity_difference:
    title: Equal opportunity difference
    formula: TPR(u) − TPR(p)
    meaning: Among people with the favorable outcome, how much more or less often the unprivileged group gets the favorable decision.
    misleads: It rests only on the rows with a favorable outcome, which may be few even in a large group.
    peers: Fairlearn's function of this name has no sign and spans all groups, like the gap of equal opportunity.
  average_odds_difference:
    title: Average odds difference
    formula: ((TPR(u) − TPR(p)) + (FPR(u) − FPR(p))) / 2
    meaning: At the same outcome, how much more or less often the unprivileged group gets the favorable decision.
    misleads: Its two halves can cancel, so +0.5 and −0.5 give 0. The equalized odds difference does not cancel.
  equalized_odds_difference:
    title: Equalized odds difference
    formula: The larger of the TPR gap and the FPR gap between any two groups
    range: 0 to 1
    meaning: The widest difference between two groups in either kind of error.
    misleads: It has no sign, so it does not say who is worse off. Noise can only raise it.
    peers: It spans all groups, as in Fairlearn. AIF360 compares the two named groups only.
  error_rate_difference:
    title: Error rate difference
    formula: P(D≠Y | u) − P(D≠Y | p)
    meaning: How much more or less often decisions about the unprivileged group are wrong. Above 0 is to its disadvantage.
    misleads: It counts a wrong approval and a wrong rejection alike.
  average_predictive_value_difference:
    title: Average predictive value difference
    formula: ((PPV(u) − PPV(p)) + (FOR(u) − FOR(p))) / 2
    meaning: At the same decision, how much more or less often the unprivileged group has the favorable outcome. Above 0 suggests that it is underrated.
    misleads: Its two halves can cancel, and it moves with the base rates.
  group_mean_difference:
    title: Group mean difference
    problems: *both
    formula: E[D | u] − E[D]
    range: −1 to 1; for regression, in the target's unit
    meaning: How far the unprivileged group's selection rate or mean prediction lies from everyone's.
    misleads: A large group makes up most of everyone, so its difference looks small.
    peers: AIF360's mean_difference compares two groups, and is the statistical parity difference here.
  max_mean_difference:
    title: Largest mean difference
    problems: *both
    formula: The largest |E[D | A] − E[D]| of any group
    range: 0 to 1; for regression, in the target's unit
    meaning: How far the most unusual group lies from everyone.
    misleads: Two groups on opposite sides can be twice this far apart.
  ks_statistical_parity:
    title: Kolmogorov-Smirnov parity
    problems: *both
    formula: The largest |P(S ≤ t | a) − P(S ≤ t | b)| over all cutoffs t and groups a and b. Without scores, D takes the place of S
    range: 0 to 1
    meaning: The widest parity gap that any cutoff could give.
    misleads: That cutoff may be one that nobody would use, and on small groups chance alone gives a sizeable value.
  auc_parity:
    title: AUC parity
    formula: AUC(u) − AUC(p)
    meaning: How much better or worse the scores rank people inside the unprivileged group.
    misleads: Lowering every score of one group leaves it unchanged.
  accuracy_parity:
    title: Accuracy parity
    formula: P(D=Y | u) − P(D=Y | p)
    meaning: How much more or less often decisions about the unprivileged group are right.
    misleads: A group that rarely has the favorable outcome is judged accurately by rejecting all of it.
  coefficient_of_variation:
    title: Coefficient of variation
    formula: The standard deviation of b over its mean, where b = D − Y + 1. With only outcomes or only decisions, b is the rate of the row's group
    range: 0 or more
    meaning: How unevenly the benefit is spread, where a wrong approval gives 2, a right decision 1 and a wrong rejection 0 (Speicher et al. 2018). With only outcomes or only decisions, how far the groups' rates are spread.
    misleads: With both decisions and outcomes it mostly reflects the error rate, and does not look at groups at all.
    peers: &between With only outcomes or only decisions, it is AIF360's between-group index of that column.
  generalized_entropy_index:
    title: Generalized entropy index
    formula: mean((b / mean b)² − 1) / 2, with b as in the coefficient of variation (alpha = 2)
    range: 0 or more
    meaning: Inequality of the benefit between people. It is half the square of the coefficient of variation.
    misleads: It falls whenever accuracy rises, even if the remaining errors all land on one group.
    peers: *between
  theil_index:
    title: Theil index
    formula: mean((b / mean b) · ln(b / mean b)), with b as in the coefficient of variation (alpha = 1)
    range: 0 or more
    meaning: Inequality of the benefit between people, with more weight on those who are wrongly rejected.
    misleads: Accepting everyone scores well on it, and it does not say which group bears the errors.
    peers: *between
  mutual_information:
    title: Mutual information
    problems: *both
    formula: Σ P(a, d) · ln(P(a, d) / (P(a) · P(d))), in nats. For regression, D is cut into deciles
    range: 0 to ln 2; for regression, up to ln 10
    meaning: How much a decision reveals about the person's group.
    misleads: It weighs groups by their size, so shutting out a small group barely shows. Many small groups raise it by chance.
  consistency:
    title: Consistency
    paradigm: individual
    problems: *both
    formula: 1 − mean |D − the mean D of the row's k nearest other rows|. For regression, D is divided by its range
    range: 0 to 1
    ideal: 1
    meaning: How closely each person's result matches those of the most similar people, leaving the sensitive columns aside.
    misleads: Giving everyone the same decision scores 1, and a rare decision scores close to it.
    peers: AIF360 counts a row among its own neighbors and does not scale the columns, so its value is usually higher and depends on units.
  sensitivity:
    title: Sensitivity
    paradigm: individual
    problems: *both
    formula: The mean over rows x of the largest |f(x′) − f(x)| found within a small distance of x, where f is the score. By Gower, small is 5% of one number's range
    range: 0 to 1; for regression, in the target's unit
    meaning: How far a small change in a person's numbers can move their score. Lower is steadier.
    misleads: A search finds only some of the changes, and some of those could not occur in life. A method that only moves cutoffs leaves it as it was.
    peers: AIF360's sensitivity_score is the true positive rate.
  local_lipschitz:
    title: Local Lipschitz constant
    paradigm: individual
    problems: *both
    formula: The mean over rows x of the largest |f(x) − f(x′)| / d(x, x′) among the five nearest different rows x′, where f is the score
    range: 0 or more
    meaning: How steeply the score changes between people who are nearly alike. Lower is smoother.
    misleads: Two almost equal rows can make it huge, and values under different distances cannot be compared.
  total_effect:
    title: Total effect
    paradigm: causal
    problems: *both
    formula: E[Y | do(A=u)] − E[Y | do(A=p)]
    range: &effect −1 to 1; for regression, in the target's unit
    meaning: How the result would change if everyone were in the unprivileged group instead of the privileged one, through every path.
    misleads: An unrecorded common cause biases it, and it adds acceptable paths to unacceptable ones.
    related: A confounder is a common cause of the group and the result, and must be held fixed. A mediator lies on a path from the group to the result, and must not be.
  effect_on_treated:
    title: Effect on the treated
    paradigm: causal
    problems: *both
    formula: E[Y(u) − Y(p) | A=u]
    range: *effect
    meaning: What being in the unprivileged group did to the people who are in it.
    misleads: It needs privileged people who are otherwise like them. Without such people it is a model's guess.
  path_specific_effect:
    title: Path-specific effect
    paradigm: causal
    problems: *both
    formula: The change in E[Y] when A is u along the paths that avoid every resolving column, and p along the others. The direct edge alone gives the natural direct effect, and all the other paths the natural indirect effect
    range: *effect
    meaning: The part of the group's effect that travels along particular paths of the graph.
    misleads: A mediator that is missing from the data or the graph is counted as direct effect.
  counterfactual_fairness:
    title: Counterfactual fairness
    paradigm: causal
    problems: *both
    formula: The mean |D(u) − D(p)| for the same person, with the group's effects carried through the graph
    range: 0 to 1; for regression, in the target's unit
    meaning: How much people's results would change had they been in the other group.
    misleads: Nobody is ever seen in both groups, so it depends on the form of the causal model as well as on its graph.
  no_proxy_discrimination:
    title: Proxy discrimination
    paradigm: causal
    problems: *both
    formula: The number of paths from A to the result that pass through a proxy
    range: &paths 0 or more; the interval is the range over bootstrap refits
    meaning: Whether the group reaches the result through a stand-in for it.
    misleads: It sees only the proxies that you name, and counts the graph's paths whatever their strength.
  no_unresolved_discrimination:
    title: Unresolved discrimination
    paradigm: causal
    problems: *both
    formula: The number of paths from A to the result that pass through no resolving column
    range: *paths
    meaning: Whether the group reaches the result by a route that you have not accepted.
    misleads: Calling a column resolving excuses all that flows through it, including earlier discrimination. Weak paths count as much as strong ones.
  equality_of_effort:
    title: Equality of effort
    paradigm: causal
    problems: *both
    formula: The change that u needs to reach a result, minus the change that p needs
    range: Any number, in the unit of the effort
    meaning: Whether one group has to do more than the other to reach the same result.
    misleads: The same change can cost one person far more than another.
