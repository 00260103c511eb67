// What ForsetiML ships carries `shipped_revision`, a hash of its content. Nothing without it is
// ever changed, and a team's edit lasts until a release changes that same node or edge.
UNWIND $nodes AS row
MERGE (node:$(row.label) {id: row.id})
  ON CREATE SET node.shipped_revision = ''
WITH node, row
WHERE node.shipped_revision <> row.properties.shipped_revision
SET node += row.properties;

UNWIND $edges AS row
MATCH (source:$(row.source.label) {id: row.source.id})
MATCH (target:$(row.target.label) {id: row.target.id})
MERGE (source)-[edge:$(row.type)]->(target)
  ON CREATE SET edge.shipped_revision = ''
WITH edge, row
WHERE edge.shipped_revision <> row.properties.shipped_revision
SET edge += row.properties;

// What an earlier release shipped and this one does not.
MATCH ()-[edge]->()
WHERE edge.shipped_revision IS NOT NULL AND NOT edge.shipped_revision IN $revisions
DELETE edge;

// A retired node stays while a team's edge hangs on it.
MATCH (node:Paradigm|FairnessNotion|Metric|Method|Limitation|Conflict)
WHERE node.shipped_revision IS NOT NULL AND NOT node.shipped_revision IN $revisions
  AND NOT EXISTS { (node)--() }
DELETE node;
