import { ActionIcon, Group, Text, Tooltip } from "@mantine/core";
import { ArrowLeftRight, Check, Trash2 } from "lucide-react";

import { DataTable } from "@/components/DataTable";
import { formatList, formatPercent } from "@/lib/format";
import { type Editor, type Graph, type GraphEdge, linkText } from "./api";
import { weightText } from "./drawing";

const ACTIONS = [
  { action: "add", verb: "Confirm", Icon: Check },
  { action: "reverse", verb: "Reverse", Icon: ArrowLeftRight },
  { action: "remove", verb: "Remove", Icon: Trash2 },
] as const;

export const directionText = ({ certain, origin }: GraphEdge) =>
  origin !== "learned" ? "Set by you" : certain ? "Fixed by a constraint" : "Uncertain";

export const stabilityText = ({ stability }: GraphEdge) =>
  stability === null ? "Not measured" : formatPercent(stability);

export const agreementText = ({ pc_agrees }: GraphEdge) =>
  pc_agrees === null ? "Not asked" : pc_agrees ? "Yes" : "No";

export function EdgeActions({ edge, editor }: { edge: GraphEdge; editor: Editor }) {
  const { source, target } = edge;
  const settled = edge.certain && edge.origin !== "edited";
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      {ACTIONS.filter(({ action }) =>
        action === "add" ? !edge.certain : action === "remove" || !settled,
      ).map(({ action, verb, Icon }) => (
        <Tooltip key={action} label={action === "add" ? "Confirm this direction" : verb}>
          <ActionIcon
            variant="default"
            aria-label={`${verb} ${linkText(edge)}`}
            onClick={() => editor.mutate({ action, source, target })}
          >
            <Icon size={15} />
          </ActionIcon>
        </Tooltip>
      ))}
    </Group>
  );
}

export function EdgeTable({ graph, editor }: { graph: Graph; editor?: Editor }) {
  const onlyPc = graph.pc_only.map(({ source, target }) => `${source} – ${target}`);
  return (
    <>
      <DataTable<GraphEdge>
        label="Edges"
        maxHeight={560}
        rows={graph.edges}
        columns={[
          { title: "Edge", cell: linkText },
          { title: "Weight", cell: weightText },
          { title: "Stability", cell: stabilityText },
          { title: "Direction", cell: directionText },
          { title: "PC agrees", cell: agreementText },
          editor && {
            title: "Change",
            right: true,
            cell: (edge) => <EdgeActions edge={edge} editor={editor} />,
          },
        ]}
      />
      {onlyPc.length > 0 && (
        <Text size="xs" c="dimmed">
          Only PC links {formatList(onlyPc)}.
        </Text>
      )}
    </>
  );
}
