# What a user can rule out. Each description is the test for whether an edge belongs.
limitations:
  data:
    loss_of_content:
      title: Loss of content
      description: Values, labels, columns or rows of your data are overwritten or thrown away.
    indirect_bias:
      title: Indirect bias
      description: >-
        The visible bias is removed, but it can return by a side route, such as a combination of
        columns or a helper model that learned it.
    proxy_variables:
      title: Proxy variables
      description: >-
        Columns that stand in for the group still reach the model uncorrected, so part of the gap
        survives.
    reliance_on_data:
      title: Reliance on data
      description: It needs many rows in every group, and is unreliable on a small table.
  model:
    complexity:
      title: Complexity
      description: It has many moving parts to validate, document and maintain.
    overfitting:
      title: Overfitting
      description: It can fit noise, and then does worse on new people than it did in training.
    assumption_of_linearity:
      title: Assumption of linearity
      description: It sees only straight-line relations, and misses curves and interactions.
    reliance_on_estimator:
      title: Reliance on the estimator
      description: >-
        It brings its own model in place of yours, or needs something special from yours, such as
        row weights or calibrated scores.
  fairness:
    intersectional_fairness:
      title: Poor with intersections
      description: It breaks down when sensitive columns are crossed into many small groups.
    reliance_on_fairness_constraints:
      title: Reliance on a fairness constraint
      description: You must commit to one constraint and its limit, and only that one is held.
    conflicting_fairness_requirements:
      title: Conflicting requirements
      description: Its own requirements cannot always be met together, so one of them gives way.
    suitability:
      title: Narrow suitability
      description: It fits only a particular kind of data or decision.
  performance:
    computational_cost:
      title: Computational cost
      description: A fit takes over five seconds on 39,000 rows, where the model alone takes about one.
    model_performance:
      title: Weaker model
      description: It tends to lose more accuracy than closing the gap requires.
    reliance_on_parameters:
      title: Reliance on parameters
      description: The result hangs on a setting with no plain meaning, which has to be searched for.
  deployment:
    needs_group_at_decision:
      title: Needs the group to decide
      description: Each decision reads the person's group, which the law may forbid.
    infers_group:
      title: Infers the group
      description: >-
        The deployed model holds a model of the group, and the law may treat a guess at the group
        as using it.
    randomized_decisions:
      title: Randomized decisions
      description: Chance takes part in some decisions, so near-identical people can fare differently.
    not_exportable:
      title: Cannot be exported
      description: It cannot be written as an ONNX file, so deciding with it needs ForsetiML installed.
    needs_retraining:
      title: Needs retraining
      description: A new model must be trained; it cannot be added to one that is already in use.

conflicts:
  fairness_accuracy_tradeoff:
    title: Trade-off with accuracy
    description: The gap closes at the price of more wrong decisions.
  transparency:
    title: Conflict with transparency
    description: >-
      A person cannot be shown how their result follows from the true records, because the records
      were altered or something besides their own facts decided.
  interpretability:
    title: Conflict with interpretability
    description: The model becomes harder to read than the one that you would have trained.
  between_metrics:
    title: Conflict between metrics
    description: Closing one gap tends to widen another.
