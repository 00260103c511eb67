each: { kind: goal, paradigm: group, range: Read from its notions or metrics, unit: number }
terms:
  independence:
    title: Independence
    formula: D is independent of A
    meaning: Every group gets the favorable decision equally often.
    misleads: It takes no account of who qualifies. Where base rates differ, even decisions without a single error break it.
  separation:
    title: Separation
    formula: D is independent of A, given Y
    meaning: People with the same outcome get the same decisions, whatever their group.
    misleads: It trusts the recorded outcomes. If those are biased, or known only for people who were accepted, it passes the bias on.
  sufficiency:
    title: Sufficiency
    formula: Y is independent of A, given D or S
    meaning: A decision or a score means the same thing in every group.
    misleads: It can hold while one group bears most of the wrong rejections. Where base rates differ, a model that makes errors cannot meet both it and separation.
  loss:
    title: Equal loss
    formula: The loss is independent of A
    meaning: The model serves every group equally well.
    misleads: It weighs the size of errors and not their direction, so one group can be overrated and another underrated.
  individual:
    title: Individual fairness
    paradigm: individual
    formula: Rows that are close get outputs that are close
    meaning: Similar people are treated alike.
    misleads: The distance decides who is similar. If the features stand in for the group, people are only compared inside their own group.
  causal:
    title: Causal fairness
    paradigm: causal
    formula: Changing A does not change D along an unacceptable path
    meaning: A person's group is not a cause of their decision, or only in ways that you accept.
    misleads: It rests on a causal graph that the data alone cannot confirm. A wrong edge or an unrecorded cause changes the answer.
