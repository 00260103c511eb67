import { Code, Group, SegmentedControl, Text } from "@mantine/core";
import { useState } from "react";

import { DownloadButton } from "@/components/DownloadButton";
import type { Run } from "@/components/runs/runs";
import { Section } from "@/components/Section";
import { formatList } from "@/lib/format";

function waysToUse({ id, versions }: Run) {
  const fitted = formatList(Object.entries(versions).map((entry) => entry.join(" ")));
  return {
    "ONNX file": {
      about:
        "One file with the encoding, the model and the decision rule, which needs only onnxruntime. It is checked against every test row before you get it.",
      download: { href: `/api/runs/${id}/onnx`, children: "Download the ONNX file" },
      code: [
        "import numpy as np, onnxruntime",
        "",
        `model = onnxruntime.InferenceSession("run-${id}.onnx")`,
        'kinds = {"tensor(string)": object, "tensor(double)": float}  # a blank is "" or NaN',
        "row = {i.name: np.array([[applicant[i.name]]], kinds[i.type]) for i in model.get_inputs()}",
        "decision, score = model.run(None, row)  # 1 is favorable, 0 is not, -1 is no decision",
      ],
    },
    Python: {
      about: `The fitted pipeline is a pickle, so load only one that you trust. It needs ${fitted}.`,
      download: { href: `/api/runs/${id}/pipeline`, children: "Download the pipeline" },
      code: [
        "import pandas as pd",
        "",
        `pipeline = pd.read_pickle("run-${id}.pkl")`,
        'decided = pipeline.predict("new.csv")  # or a frame, or a dict for one person',
      ],
    },
    REST: {
      about: "This server decides up to 100 rows in one call, and stores nothing of them.",
      download: null,
      code: [
        `curl ${location.origin}/api/runs/${id}/decisions \\`,
        `  --json '{"rows": [{"COLUMN": "VALUE"}]}'`,
      ],
    },
    Command: {
      about: "On the machine that stores this run.",
      download: null,
      code: [`forsetiml predict ${id} new.csv --output decisions.csv`],
    },
  };
}

type Way = keyof ReturnType<typeof waysToUse>;

export function TakeAway({ run, noExport }: { run: Run; noExport: string | null }) {
  const ways = waysToUse(run);
  const [way, setWay] = useState<Way>(noExport ? "Python" : "ONNX file");
  const { about, download, code } = ways[way];
  return (
    <Section title="Take it with you" description={noExport ?? undefined}>
      <Group justify="space-between">
        <SegmentedControl
          aria-label="How to use it"
          value={way}
          onChange={setWay}
          data={(Object.keys(ways) as Way[]).map((value) => ({
            value,
            label: value,
            disabled: value === "ONNX file" && Boolean(noExport),
          }))}
        />
        {download && <DownloadButton {...download} />}
      </Group>
      <Text size="sm">{about}</Text>
      <Code block tabIndex={0}>
        {code.join("\n")}
      </Code>
    </Section>
  );
}
