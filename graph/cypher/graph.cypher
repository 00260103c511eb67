MATCH (node:Paradigm|FairnessNotion|Metric|Method|Limitation|Conflict)
WHERE node.id IS :: STRING NOT NULL
RETURN node,
  COLLECT {
    MATCH (node)-[edge]->(far:Paradigm|FairnessNotion|Metric|Method|Limitation|Conflict)
    WHERE type(edge) IN $types AND far.id IS :: STRING NOT NULL
    RETURN [edge, far]
  } AS links
