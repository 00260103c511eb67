// `[] + x` takes one problem type or a list of them; none given means all.
MATCH (node:Method)
WHERE node.id IS :: STRING NOT NULL
RETURN node,
  COLLECT {
    MATCH (node)-[edge:ADDRESSES]->(far:FairnessNotion)-[:ADHERES_TO*0..1]->(goal:FairnessNotion)
    WHERE goal.id IN $goals AND far.id IS :: STRING NOT NULL
      AND $problem IN [] + coalesce(edge.ml_problem, $problem)
      AND $problem IN [] + coalesce(far.ml_problem, $problem)
    RETURN [goal.id, edge, far]
  } + COLLECT {
    MATCH (node)<-[edge:CAN_BE_IMPROVED_BY]-(far:Metric)
      -[:BELONGS_TO]->(:Paradigm)<-[:ADHERES_TO]-(goal:FairnessNotion)
    WHERE goal.id IN $goals AND far.id IS :: STRING NOT NULL
      AND NOT EXISTS { (:FairnessNotion)-[:ADHERES_TO]->(goal) }
      AND $problem IN [] + coalesce(edge.ml_problem, $problem)
      AND $problem IN [] + coalesce(far.ml_problem, $problem)
    RETURN [goal.id, edge, far]
  } AS serves,
  COLLECT {
    MATCH (node)-[edge:HAS_LIMITATION|CAUSES]->(far:Limitation|Conflict)
    WHERE far.id IS :: STRING NOT NULL AND $problem IN [] + coalesce(edge.ml_problem, $problem)
    RETURN [far.id, toStringOrNull(edge.reason)]
  } AS drawbacks
