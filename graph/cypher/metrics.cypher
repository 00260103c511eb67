MATCH (node:Metric)
WHERE node.id IS :: STRING NOT NULL AND $problem IN [] + coalesce(node.ml_problem, $problem)
WITH node,
  COLLECT {
    MATCH (node)-[edge:CONFORMS_TO]->(far:FairnessNotion)-[:ADHERES_TO*0..1]->(goal:FairnessNotion)
    WHERE goal.id IN $goals AND far.id IS :: STRING NOT NULL
    RETURN [goal.id, edge, far]
  } + COLLECT {
    MATCH (node)-[edge:BELONGS_TO]->(far:Paradigm)<-[:ADHERES_TO]-(goal:FairnessNotion)
    WHERE goal.id IN $goals AND far.id IS :: STRING NOT NULL
      AND NOT EXISTS { (:FairnessNotion)-[:ADHERES_TO]->(goal) }
    RETURN [goal.id, edge, far]
  } AS serves
WHERE serves <> []
RETURN node, serves,
  COLLECT {
    MATCH (node)-[edge:HAS_LIMITATION|CAUSES]->(far:Limitation|Conflict)
    WHERE far.id IS :: STRING NOT NULL AND $problem IN [] + coalesce(edge.ml_problem, $problem)
    RETURN [far.id, toStringOrNull(edge.reason)]
  } AS drawbacks
