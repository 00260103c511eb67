# Needs FORSETIML_TOKEN and FORSETIML_NEO4J_PASSWORD, from the environment or .env.
# The `cluster` profile also needs FORSETIML_POSTGRES_PASSWORD, which turns the API over to it.
name: forsetiml

x-forsetiml: &forsetiml
  build:
    context: .
    dockerfile: Dockerfile.api
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-neo4j: &neo4j
  FORSETIML_NEO4J_URI: bolt://neo4j:7687
  FORSETIML_NEO4J_PASSWORD: ${FORSETIML_NEO4J_PASSWORD:?choose a password of at least 8 characters}

# Whoever reaches Dask can run code on it, so these services publish no port and have no way out.
x-cluster: &cluster
  profiles: [cluster]
  networks: [cluster]
  restart: unless-stopped

services:
  # It does not wait for Neo4j or Dask: without them only advice or jobs are unavailable.
  api:
    <<: *forsetiml
    environment:
      <<: *neo4j
      FORSETIML_TOKEN: ${FORSETIML_TOKEN:?choose a secret of at least 16 characters}
      FORSETIML_DATABASE_URL: ${FORSETIML_POSTGRES_PASSWORD:+postgresql://forsetiml@postgres/forsetiml}
      FORSETIML_DASK_SCHEDULER: ${FORSETIML_POSTGRES_PASSWORD:+tcp://scheduler:8786}
      PGPASSWORD: ${FORSETIML_POSTGRES_PASSWORD:-}
    depends_on:
      postgres:
        condition: service_healthy
        required: false
    networks: [default, cluster]
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["data:/data"]
    restart: unless-stopped

  load-graph:
    <<: *forsetiml
    environment: *neo4j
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

  postgres:
    <<: *cluster
    image: postgres:15
    environment:
      POSTGRES_USER: forsetiml
      # Not required here, as that would bind every profile. The image refuses an empty one.
      POSTGRES_PASSWORD: ${FORSETIML_POSTGRES_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, forsetiml]
      interval: 5s
      retries: 12
    volumes: ["records:/var/lib/postgresql/data"]

  scheduler:
    <<: [*forsetiml, *cluster]
    command: [dask, scheduler, --port, "8786", --no-dashboard]
    healthcheck:
      disable: true

  worker:
    <<: [*forsetiml, *cluster]
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --memory-limit, "0", --no-dashboard]
    healthcheck:
      disable: true
    deploy:
      replicas: 2

networks:
  cluster:
    internal: true

volumes:
  records:
  data:
  graph:
  graph-logs:
