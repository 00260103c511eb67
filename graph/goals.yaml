# The goals and their notions, with formulas and meanings, come from forsetiml.metrics.glossary.
paradigms:
  group:
    title: Group paradigm
    description: Compares rates and averages between groups of people.
  individual:
    title: Individual paradigm
    description: Compares each person with the people most like them.
  causal:
    title: Causal paradigm
    description: Follows the paths by which the group changes the result.

# Each holds where the groups' outcome rates differ.
incompatible:
  independence:
    separation: Equal error rates pass a difference in outcome rates on to the selection rates, unless the decisions ignore the outcome.
    sufficiency: If a result means the same in every group and is given equally often, the groups' outcome rates must be equal too.
  separation:
    sufficiency: At equal error rates a favorable result proves right more often in the group with more good outcomes, unless the model makes no errors.
