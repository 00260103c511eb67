# Needs FORSETIML_TOKEN and FORSETIML_NEO4J_PASSWORD, from the environment or .env.
name: forsetiml

x-api: &api
  build:
    context: .
    dockerfile: Dockerfile.api
  environment:
    FORSETIML_TOKEN: ${FORSETIML_TOKEN:?choose a secret of at least 16 characters}
    FORSETIML_NEO4J_URI: bolt://neo4j:7687
    FORSETIML_NEO4J_PASSWORD: ${FORSETIML_NEO4J_PASSWORD:?choose a password of at least 8 characters}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # It waits for nothing: without Neo4j only the advice is unavailable.
  api:
    <<: *api
    init: true
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    restart: unless-stopped

  load-graph:
    <<: *api
    command: [forsetiml, graph, load]
    healthcheck:
      disable: true
    depends_on:
      neo4j:
        condition: service_healthy

  neo4j:
    build:
      context: .
      dockerfile: Dockerfile.neo4j
    environment:
      NEO4J_AUTH: neo4j/${FORSETIML_NEO4J_PASSWORD:?choose a password of at least 8 characters}
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["graph:/data", "graph-logs:/logs"]
    restart: unless-stopped

volumes:
  data:
  graph:
  graph-logs:
