# No path through these questions may give more than three goals, or one goal twice.
- id: trust
  text: Can the recorded outcomes be trusted?
  help: >-
    A repaid loan is a fact. A past hiring decision or a manager's rating is a judgment, and may
    carry the very bias that you want to remove.
  options:
    - id: facts
      label: Yes, they record what really happened
    - id: judgments
      label: No, they may reflect past bias
      goal: independence
      because: The outcomes may be biased, so compare who is selected without leaning on them.
    - id: unsure
      label: I am not sure
      goal: independence
      because: The outcomes are in doubt, so also compare who is selected without leaning on them.

- id: error
  text: Which error hurts a person more?
  ml_problem: [classification]
  only_if: { trust: [facts, unsure] }
  options:
    - id: refused
      label: Being refused although they qualify
      goal: separation
      notion: equal_opportunity
      because: A wrongful refusal hurts most, so those who qualify should succeed equally often.
    - id: accepted
      label: Being accepted for something that goes wrong, such as a loan they cannot repay
      goal: separation
      notion: predictive_equality
      because: A wrongful acceptance hurts most, so it should be equally rare in every group.
    - id: both
      label: Both hurt
      goal: separation
      notion: equalized_odds
      because: Both errors hurt, so both error rates should match across groups.

- id: miss
  text: Which kind of wrong prediction hurts a person more?
  ml_problem: [regression]
  only_if: { trust: [facts, unsure] }
  options:
    - id: slanted
      label: Being rated below an equal from another group
      goal: separation
      because: People with the same true value should get the same prediction on average.
    - id: imprecise
      label: Being far off in either direction
      goal: loss
      because: Any large miss hurts, so predictions should be equally accurate for every group.

- id: score
  text: Will someone take the score at face value?
  help: For example, to set a price, or to weigh it against other evidence.
  only_if: { trust: [facts] }
  options:
    - id: read
      label: Yes, the score itself is used
      goal: sufficiency
      because: People act on the score, so it must mean the same whatever the group.
    - id: unread
      label: No, only the final decision matters

- id: challenge
  text: Which complaint are you more likely to face?
  options:
    - id: similar
      label: “Someone just like me got a different result”
      goal: individual
      because: Cases will be compared one to one, so similar people should get similar results.
    - id: caused
      label: “The result would differ if I belonged to another group”
      goal: causal
      because: You must show how the group reaches the result, which takes a causal analysis.
    - id: neither
      label: Neither of these

- id: group
  text: May a decision use the person's group?
  help: Credit and employment law often forbid it, even in a group's favor.
  options:
    - id: allowed
      label: Yes, it is known and may be used
    - id: forbidden
      label: No, or I am not sure
      avoid: needs_group_at_decision
      because: Methods that read or guess the group when deciding are ruled out.

- id: chance
  text: May chance play a part in a decision?
  help: Some methods close a gap by drawing lots among comparable cases.
  options:
    - id: allowed
      label: Yes, a lottery is acceptable
    - id: forbidden
      label: No, each decision must follow from the facts
      avoid: randomized_decisions
      because: Methods that draw lots are ruled out.

- id: retrain
  text: Can the model be trained again?
  options:
    - id: possible
      label: Yes, it can be replaced
    - id: impossible
      label: No, only its output can be adjusted
      avoid: needs_retraining
      because: Methods that train a new model are ruled out.
