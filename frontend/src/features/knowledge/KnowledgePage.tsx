import { Chip, Flex, Group, Paper, Select, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "react-router";

import { api, unwrap } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { SearchBox } from "@/components/forms/SearchBox";
import { NextStep } from "@/components/NextStep";
import { PageHeader } from "@/components/PageHeader";
import { EmptyState, Loaded } from "@/components/states";
import { humanize, plural } from "@/lib/format";
import { nodeKey, STAGES } from "@/lib/knowledge";
import { useShownWhen } from "@/lib/useShownWhen";
import { COLUMNS, filtered, type Graph, kindOf, search } from "./graph";
import { GraphFigure } from "./GraphFigure";
import { NodeLink } from "./NodeLink";
import { NodePanel } from "./NodePanel";

export default function KnowledgePage() {
  return (
    <>
      <PageHeader
        title="Knowledge"
        description="The graph behind the advice: what each metric measures, what each method addresses, and at what price."
      />
      <Loaded query={useGraph()}>{(graph) => <Explorer graph={graph} />}</Loaded>
    </>
  );
}

function Explorer({ graph }: { graph: Graph }) {
  const [params, setParams] = useSearchParams();
  const glossary = useGlossary();
  const [query, setQuery] = useState("");
  const filters = {
    problem: params.get("problem"),
    stage: params.get("stage"),
    hidden: params.get("hide")?.split(",") ?? [],
  };
  const shown = filtered(graph, filters);
  const selected = graph.nodes.find((node) => nodeKey(node) === params.get("node"));
  const found = query.trim() ? search(shown.nodes, query, glossary) : null;

  const details = useShownWhen(params.get("node"));

  function set(name: string, value: string | null) {
    const next = new URLSearchParams(params);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: name !== "node", preventScrollReset: true });
  }

  function select(key: string | null) {
    setQuery("");
    set("node", key);
  }

  const columnIds = COLUMNS.map(({ id }) => id);
  return (
    <Stack>
      <Group gap="sm">
        <SearchBox
          label="Search names, meanings, papers"
          flex="1 1 18rem"
          value={query}
          onChange={setQuery}
        />
        <Select
          aria-label="Problem type"
          w={170}
          allowDeselect={false}
          value={filters.problem ?? ""}
          onChange={(problem) => set("problem", problem)}
          data={[
            { value: "", label: "Any problem" },
            ...["classification", "regression"].map((value) => ({ value, label: humanize(value) })),
          ]}
        />
        <Select
          aria-label="Stage"
          w={170}
          allowDeselect={false}
          value={filters.stage ?? ""}
          onChange={(stage) => set("stage", stage)}
          data={[
            { value: "", label: "Any stage" },
            ...Object.entries(STAGES).map(([value, label]) => ({ value, label })),
          ]}
        />
        <Chip.Group
          multiple
          value={columnIds.filter((id) => !filters.hidden.includes(id))}
          onChange={(kept) => set("hide", columnIds.filter((id) => !kept.includes(id)).join(","))}
        >
          <Group gap={6}>
            {COLUMNS.map(({ id, title }) => (
              <Chip key={id} value={id} variant="light">
                {title}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
      </Group>

      <Flex gap="md" direction={{ base: "column", lg: "row" }} align={{ lg: "flex-start" }}>
        <Paper withBorder p="md" flex={1} miw={0}>
          {shown.nodes.length === 0 ? (
            <EmptyState title="Everything is hidden" description="Switch on a column above." />
          ) : (
            <GraphFigure
              graph={shown}
              selected={selected ? nodeKey(selected) : null}
              found={found?.map(nodeKey) ?? null}
              onSelect={select}
            />
          )}
        </Paper>
        <Paper
          key={params.get("node")}
          component="aside"
          aria-label="Details"
          tabIndex={0}
          withBorder
          p="md"
          w={{ lg: 320 }}
          mah={{ lg: "calc(100vh - 88px)" }}
          pos={{ lg: "sticky" }}
          top={72}
          ref={details}
          style={{ overflowY: "auto" }}
        >
          {found ? (
            <Stack gap="xs">
              <Title order={2}>{plural(found.length, "match", "matches")}</Title>
              {found.map((node) => (
                <NodeLink
                  key={nodeKey(node)}
                  node={node}
                  aside={kindOf(node)}
                  note={node.description}
                  onSelect={select}
                />
              ))}
            </Stack>
          ) : selected ? (
            <NodePanel graph={graph} node={selected} onSelect={select} />
          ) : (
            <Guide graph={shown} />
          )}
        </Paper>
      </Flex>
      <NextStep to="/modelling?step=goals" action="Get advice">
        Name your goals, and this graph picks the methods and metrics that fit them.
      </NextStep>
    </Stack>
  );
}

function Guide({ graph }: { graph: Graph }) {
  return (
    <Stack gap="xs">
      <Title order={2}>How to read it</Title>
      <Text size="sm">
        A <b>metric</b> measures a <b>notion</b> of fairness. A <b>method</b> addresses that notion,
        and comes with <b>drawbacks</b>. Dashed lines join goals that exclude each other.
      </Text>
      <Text size="sm">
        Point at any name to see all of its links. Select it for its formula or paper, and the
        reason behind each link.
      </Text>
      <Text size="xs" c="dimmed">
        {plural(graph.nodes.length, "node")} and {plural(graph.edges.length, "link")}. The links
        that ship with ForsetiML are model-labelled: a language model wrote them, so weigh each
        reason yourself.
      </Text>
    </Stack>
  );
}

function useGraph() {
  return useQuery({ queryKey: ["graph"], queryFn: () => unwrap(api.GET("/api/graph")) });
}
