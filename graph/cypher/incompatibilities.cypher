MATCH (one:FairnessNotion)-[edge:INCOMPATIBLE_WITH]->(other:FairnessNotion)
WHERE one.id IN $goals AND other.id IN $goals
RETURN one, edge, other
