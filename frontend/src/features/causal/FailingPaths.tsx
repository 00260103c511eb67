import {
  Badge,
  Box,
  Group,
  MultiSelect,
  NavLink,
  SimpleGrid,
  Stack,
  Text,
  Title,
} from "@mantine/core";

import { FormError } from "@/components/forms/FormError";
import { TermLabel } from "@/components/TermLabel";
import { intervalText } from "@/lib/estimate";
import { formatCount, plural } from "@/lib/format";
import { type Graph, type Spec, type Subject, useSaveSpec } from "./api";
import { edgesAlong } from "./drawing";
import type { Focus } from "./GraphCanvas";

const CRITERIA = [
  {
    id: "no_proxy_discrimination",
    marks: "proxies",
    other: "resolving",
    label: "Proxies",
    help: "Columns that stand in for the group. Every path through one fails.",
  },
  {
    id: "no_unresolved_discrimination",
    marks: "resolving",
    other: "proxies",
    label: "Resolving columns",
    help: "Columns that you accept as grounds for a difference. Every path around them fails.",
  },
] as const;

interface Props {
  subject: Subject;
  spec: Spec;
  graph: Graph;
  focus: Focus | null;
  onFocus: (focus: Focus | null) => void;
}

export function FailingPaths(props: Props) {
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
      {CRITERIA.map((criterion) => (
        <Criterion key={criterion.id} criterion={criterion} {...props} />
      ))}
    </SimpleGrid>
  );
}

function Criterion({
  criterion,
  subject,
  spec,
  graph,
  focus,
  onFocus,
}: Props & { criterion: (typeof CRITERIA)[number] }) {
  const save = useSaveSpec(subject);
  const { holds, reason, failing, paths } = graph[criterion.id];
  const marked = (save.isPending ? save.variables : spec)[criterion.marks] ?? [];
  const columns = graph.nodes
    .filter(
      ({ name, role }) =>
        ["mediator", "other"].includes(role) && !spec[criterion.other]?.includes(name),
    )
    .map(({ name }) => name);
  const count = failing.value ?? 0;
  return (
    <Stack gap="xs" role="group" aria-label={`Paths and ${criterion.label.toLowerCase()}`}>
      <Group justify="space-between">
        <Title order={3}>
          <TermLabel id={criterion.id} />
        </Title>
        {(criterion.marks === "resolving" || Boolean(spec.proxies?.length)) && (
          <Badge color={holds ? "teal" : holds === false ? "red" : "yellow"}>
            {holds ? "No failing path drawn" : holds === false ? "Failing path found" : "Undecided"}
          </Badge>
        )}
      </Group>
      <MultiSelect
        label={criterion.label}
        description={criterion.help}
        placeholder="Mark a column"
        searchable
        data={[...new Set([...columns, ...marked])]}
        value={marked}
        onChange={(names) => save.mutate({ [criterion.marks]: names })}
      />
      <FormError error={save.error} />
      <Text size="sm">
        {failing.value !== null && (
          <>
            <b>{plural(count, "failing path")}</b>
            {failing.low !== failing.high && ` (${intervalText(failing, formatCount)} in refits)`}
            .{" "}
          </>
        )}
        {reason} {paths.length < count && `The ${paths.length} shortest are listed.`}
      </Text>
      <Box mah={220} style={{ overflowY: "auto" }}>
        {paths.map(({ nodes, certain }) => {
          const edges = edgesAlong(nodes);
          const active = !focus?.column && String(focus?.edges) === String(edges);
          return (
            <NavLink
              key={String(edges)}
              component="button"
              py={3}
              label={(subject.runId ? nodes.with(-1, "decision") : nodes).join(" → ")}
              rightSection={
                !certain && (
                  <Text size="xs" c="dimmed">
                    uncertain
                  </Text>
                )
              }
              active={active}
              aria-pressed={active}
              onClick={() => onFocus(active ? null : { edges })}
            />
          );
        })}
      </Box>
    </Stack>
  );
}
