import { Button, Divider, Grid, SegmentedControl, Stack } from "@mantine/core";
import { ImageDown } from "lucide-react";
import { useMemo, useState } from "react";

import { usePalette } from "@/components/charts/palette";
import { Section } from "@/components/Section";
import { download } from "@/lib/download";
import { formatList } from "@/lib/format";

import { draw } from "./drawing";
import { EdgeTable } from "./EdgeTable";
import { FailingPaths } from "./FailingPaths";
import { type Focus, GraphCanvas } from "./GraphCanvas";
import { graphImage } from "./graphImage";
import { GraphLegend } from "./GraphLegend";
import { GraphPanel } from "./GraphPanel";
import { type Graph, linkId, type Spec, type Subject, useEditGraph } from "./useCausal";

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
  const [shown, setShown] = useState("Drawing");
  const [wanted, setFocus] = useState<Focus | null>(null);
  const exists = wanted?.column ?? graph.edges.some((edge) => wanted?.edges.includes(linkId(edge)));
  const focus = exists ? wanted : null;

  const labels = (role: string) =>
    drawing.nodes.filter(({ node }) => node.role === role).map(({ label }) => label);
  const title = `Paths from ${formatList(labels("sensitive"))} to ${ofRun ? "the model's decision" : labels("target")[0]}`;
  const signs = graph.nodes
    .filter(
      ({ role, higher_means }) => role === "sensitive" && higher_means && higher_means !== "higher",
    )
    .map(
      ({ name, higher_means }) => ` Edges from ${name} compare ${higher_means} with the others.`,
    );
  return (
    <Section
      title={title}
      description={`Learned from the data: each edge is a hypothesis about cause, and proves none.${signs.join("")}`}
      actions={
        <>
          <SegmentedControl
            size="xs"
            aria-label="Show the graph as"
            data={["Drawing", "Table"]}
            value={shown}
            onChange={setShown}
          />
          <Button
            size="xs"
            variant="default"
            leftSection={<ImageDown size={15} />}
            onClick={() => download(graphImage(drawing, title, palette), "causal-graph.png")}
          >
            Save image
          </Button>
        </>
      }
    >
      <Grid gap="lg">
        <Grid.Col span={{ base: 12, md: 9 }}>
          <Stack gap="sm">
            {shown === "Table" ? (
              <EdgeTable graph={graph} editor={editor} />
            ) : (
              <>
                <GraphCanvas
                  drawing={drawing}
                  focus={focus}
                  onFocus={setFocus}
                  onConnect={editor && ((link) => editor.mutate({ action: "add", ...link }))}
                />
                <GraphLegend />
              </>
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 3 }}>
          <GraphPanel subject={subject} spec={spec} graph={graph} focus={focus} editor={editor} />
        </Grid.Col>
      </Grid>
      <Divider />
      <FailingPaths subject={subject} spec={spec} graph={graph} focus={focus} onFocus={setFocus} />
    </Section>
  );
}
