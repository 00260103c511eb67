import { Box, Button, Divider, Group, Input, Paper, Slider, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { Breakable } from "@/components/Breakable";
import { FormError } from "@/components/forms/FormError";
import { formatList, plural } from "@/lib/format";
import {
  type Editor,
  type Graph,
  linkId,
  linkText,
  type Spec,
  type Subject,
  useSaveSpec,
} from "./api";
import { ROLE_NAMES, weightText } from "./drawing";
import { agreementText, directionText, EdgeActions, stabilityText } from "./EdgeTable";
import type { Focus } from "./GraphCanvas";
import { LinkForm } from "./LinkForm";

interface Props {
  subject: Subject;
  spec: Spec;
  graph: Graph;
  focus: Focus | null;
  editor?: Editor;
}

/** The controls beside the drawing. */
export function GraphPanel({ subject, spec, graph, focus, editor }: Props) {
  const save = useSaveSpec(subject);
  const [dragged, setDragged] = useState<number | null>(null);
  const threshold = dragged ?? graph.threshold;
  const agreed = graph.edges.filter((edge) => edge.pc_agrees).length;
  return (
    <Stack>
      <Box>
        <Input.Label>Weakest edge shown: {threshold.toFixed(2)}</Input.Label>
        <Slider
          thumbLabel="Weakest edge shown"
          label={null}
          my={6}
          min={0.01}
          max={0.5}
          step={0.01}
          value={threshold}
          onChange={setDragged}
          onChangeEnd={(threshold) =>
            save.mutate({ threshold }, { onSettled: () => setDragged(null) })
          }
        />
        <Text size="xs" c="dimmed">
          {plural(graph.edges.length, "edge")}
          {!graph.no_second_opinion && `; a second method, PC, also finds ${agreed}`}. Hiding an
          edge changes no effect. {graph.no_second_opinion}
        </Text>
      </Box>
      <Divider />
      {editor ? (
        <LinkForm
          label="Add an edge"
          columns={graph.nodes.map(({ name }) => name)}
          actions={{ "Add edge": (link) => editor.mutate({ action: "add", ...link }) }}
        />
      ) : (
        <Text size="sm" c="dimmed">
          The edges into the decision come from the model. To edit the others, explain the recorded
          outcome.
        </Text>
      )}
      <FormError error={editor?.error ?? save.error} />
      <Paper withBorder p="sm" aria-live="polite">
        <Selection graph={graph} focus={focus} editor={editor} />
      </Paper>
      {editor &&
        (["added", "removed"] as const).flatMap((kind) =>
          (spec[kind] ?? []).map((link, at, links) => (
            <Group key={kind + linkId(link)} justify="space-between" gap="xs" wrap="nowrap">
              <Text size="xs" miw={0}>
                You {kind} <Breakable text={linkText(link)} />
              </Text>
              <Button
                size="compact-xs"
                variant="default"
                flex="none"
                aria-label={`Undo the edit of ${linkText(link)}`}
                disabled={save.isPending}
                onClick={() => save.mutate({ [kind]: links.toSpliced(at, 1) })}
              >
                Undo
              </Button>
            </Group>
          )),
        )}
      {Object.entries(graph.left_out).map(([name, reason]) => (
        <Text key={name} size="xs" c="dimmed">
          <b>{name}</b> is not shown. {reason}
        </Text>
      ))}
      {graph.undrawn.length > 0 && (
        <Text size="xs" c="dimmed">
          Too many to draw, though counted in the effects: {formatList(graph.undrawn)}.
        </Text>
      )}
    </Stack>
  );
}

function Selection({ graph, focus, editor }: Pick<Props, "graph" | "focus" | "editor">) {
  const node = graph.nodes.find(({ name }) => name === focus?.column);
  const edge = focus?.edges.length === 1 && graph.edges.find((e) => linkId(e) === focus.edges[0]);
  if (node) {
    const reading = node.higher_means === "higher" ? null : node.higher_means;
    return (
      <Details
        title={node.name}
        facts={{ Role: ROLE_NAMES[node.role], ...(reading && { "Signs refer to": reading }) }}
      />
    );
  }
  if (!edge) {
    return (
      <Text size="sm" c="dimmed">
        Click a column or an edge for details.
        {editor && " Drag from the bottom of one column to another to link them."}
      </Text>
    );
  }
  return (
    <Stack gap="xs">
      <Details
        title={linkText(edge)}
        facts={{
          Weight: weightText(edge),
          "Found in refits": stabilityText(edge),
          Direction: directionText(edge),
          "PC agrees": agreementText(edge),
        }}
      />
      {editor && <EdgeActions edge={edge} editor={editor} />}
    </Stack>
  );
}

function Details({ title, facts }: { title: string; facts: Record<string, string> }) {
  return (
    <Stack gap={4}>
      <Text size="sm" fw={600} style={{ overflowWrap: "anywhere" }}>
        {title}
      </Text>
      {Object.entries(facts).map(([name, value]) => (
        <Group key={name} justify="space-between" gap="xs">
          <Text size="xs" c="dimmed">
            {name}
          </Text>
          <Text size="xs">{value}</Text>
        </Group>
      ))}
    </Stack>
  );
}
