MATCH (node:FairnessNotion|Limitation|Conflict)
WHERE node.id IS :: STRING NOT NULL AND (node.type = 'goal' OR NOT node:FairnessNotion)
RETURN node
