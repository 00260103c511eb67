MATCH (notion:FairnessNotion)-[:ADHERES_TO]->(goal:FairnessNotion)
WHERE goal.id IN $goals AND notion.id IS :: STRING NOT NULL
  AND $problem IN [] + coalesce(notion.ml_problem, $problem)
RETURN goal.id AS goal, notion
