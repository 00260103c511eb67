import { Alert } from "@mantine/core";
import { TriangleAlert } from "lucide-react";

import { FLAGS, type Run } from "@/components/runs/runs";

export function FlagAlerts({ run }: { run: Run }) {
  return run.flags.map((flag) => (
    <Alert key={flag} color="red" icon={<TriangleAlert />} title={FLAGS[flag].label}>
      {run.flag_reasons[flag]}
    </Alert>
  ));
}
