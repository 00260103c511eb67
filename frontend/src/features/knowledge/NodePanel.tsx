import { Badge, Box, CloseButton, Code, Group, Stack, Text, Title } from "@mantine/core";
import type { ReactNode } from "react";

import { useGlossary } from "@/api/glossary";
import { humanize } from "@/lib/format";
import { nodeKey, stageLabel } from "@/lib/knowledge";
import { type Graph, kindOf, type Neighbor, neighbors, type Node, READINGS, termOf } from "./graph";
import { NodeLink } from "./NodeLink";

const reading = ({ edge, outgoing }: Neighbor) => READINGS[edge.type][outgoing ? 0 : 1];

function aside({ edge }: Neighbor, node: Node): string {
  const only = edge.ml_problem.length < node.ml_problem.length && `${edge.ml_problem[0]} only`;
  return [edge.strength, only, !edge.shipped && "added by your team"].filter(Boolean).join(", ");
}

interface Props {
  graph: Graph;
  node: Node;
  onSelect: (key: string | null) => void;
}

export function NodePanel({ graph, node, onSelect }: Props) {
  const glossary = useGlossary();
  const term = termOf(node, glossary);
  const linked = neighbors(graph, nodeKey(node));
  return (
    <Stack>
      <Box>
        <Group justify="space-between" wrap="nowrap" align="flex-start">
          <Title order={2}>{node.title}</Title>
          <CloseButton size="sm" aria-label="Close" onClick={() => onSelect(null)} />
        </Group>
        <Group gap={6} mt={6}>
          <Badge>{kindOf(node)}</Badge>
          {node.label === "Method" && <Badge color="gray">{stageLabel(node.type)}</Badge>}
          {(node.label === "Method" || (node.formula && node.type !== "goal")) &&
            node.ml_problem.map((problem) => (
              <Badge key={problem} color="gray">
                {humanize(problem)}
              </Badge>
            ))}
          {!node.shipped && <Badge color="teal">Added by your team</Badge>}
        </Group>
      </Box>
      {node.description && <Text size="sm">{node.description}</Text>}
      {node.formula && (
        <Part title="Formula">
          <Code p="xs">{node.formula}</Code>
        </Part>
      )}
      {term && (
        <Part title="When it misleads">
          <Text size="sm">{term.misleads}</Text>
        </Part>
      )}
      {term?.related && (
        <Part title="Related words">
          <Text size="sm">{term.related}</Text>
        </Part>
      )}
      {node.paper && (
        <Part title="Paper">
          <Text size="sm">{node.paper}</Text>
        </Part>
      )}
      {[...new Set(Object.values(READINGS).flat())].map((title) => {
        const members = linked.filter((neighbor) => reading(neighbor) === title);
        if (members.length === 0) return null;
        return (
          <Part key={title} title={title}>
            {members.map((neighbor, index) => (
              <NodeLink
                key={index}
                node={neighbor.node}
                aside={aside(neighbor, node)}
                note={neighbor.edge.reason}
                onSelect={onSelect}
              />
            ))}
          </Part>
        );
      })}
    </Stack>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Stack gap={6}>
      <Title order={3} size="h4">
        {title}
      </Title>
      {children}
    </Stack>
  );
}
