import { Box, Divider, Stack, Text } from "@mantine/core";
import { useMemo, useState } from "react";

import { Figure } from "@/components/charts/Figure";
import { usePalette } from "@/components/charts/palette";
import { Section } from "@/components/Section";
import { SideBySide } from "@/components/SideBySide";
import { formatList } from "@/lib/format";
import { useShownWhen } from "@/lib/useShownWhen";
import { type Graph, linkId, type Spec, type Subject, useEditGraph } from "./api";
import { draw } from "./drawing";
import { EdgeTable } from "./EdgeTable";
import { FailingPaths } from "./FailingPaths";
import { type Focus, GraphCanvas } from "./GraphCanvas";
import { saveGraphImage } from "./graphImage";
import { GraphLegend } from "./GraphLegend";
import { GraphPanel } from "./GraphPanel";

export function GraphSection({
  subject,
  spec,
  graph,
}: {
  subject: Subject;
  spec: Spec;
  graph: Graph;
}) {
  const palette = usePalette();
  const ofRun = subject.runId !== null;
  const drawing = useMemo(() => draw(graph, palette, ofRun), [graph, palette, ofRun]);
  const edit = useEditGraph(subject);
  const editor = ofRun ? undefined : edit;

  const [wanted, setFocus] = useState<Focus | null>(null);
  const exists = wanted?.column ?? graph.edges.some((edge) => wanted?.edges.includes(linkId(edge)));
  const focus = exists ? wanted : null;
  const panel = useShownWhen(focus?.column ?? (focus?.edges.length === 1 && focus.edges[0]));

  const labels = (role: string) =>
    drawing.nodes.filter(({ node }) => node.role === role).map(({ label }) => label);
  const title = `Paths from ${formatList(labels("sensitive"))} to ${ofRun ? "the model's decision" : labels("target")[0]}`;
  const signs = graph.nodes
    .filter(
      ({ role, higher_means }) => role === "sensitive" && higher_means && higher_means !== "higher",
    )
    .map(({ name, higher_means }) => `Edges from ${name} compare ${higher_means} with the others.`);
  return (
    <Section
      title="Causal graph"
      description="Learned from the data: each edge is a hypothesis about cause, and proves none."
    >
      <SideBySide first={9} gap="lg">
        <Figure
          title={title}
          description={signs.join(" ")}
          table={<EdgeTable graph={graph} editor={editor} />}
          onSave={() => saveGraphImage(drawing, title, palette)}
        >
          <Stack gap="sm">
            <GraphCanvas
              drawing={drawing}
              focus={focus}
              onFocus={setFocus}
              onConnect={editor && ((link) => editor.mutate({ action: "add", ...link }))}
            />
            <GraphLegend />
            {graph.graph_sampling && (
              <Text size="xs" c="dimmed">
                {graph.graph_sampling}
              </Text>
            )}
          </Stack>
        </Figure>
        <Box ref={panel} pos="sticky" top={72}>
          <GraphPanel subject={subject} spec={spec} graph={graph} focus={focus} editor={editor} />
        </Box>
      </SideBySide>
      <Divider />
      <FailingPaths subject={subject} spec={spec} graph={graph} focus={focus} onFocus={setFocus} />
    </Section>
  );
}
