import { Alert } from "@mantine/core";
import { Info, TriangleAlert } from "lucide-react";

import { FLAGS, type Run } from "@/components/runs/runs";

export function FlagAlerts({ run }: { run: Run }) {
  return (
    <>
      {run.flags.map((flag) => (
        <Alert key={flag} color="red" icon={<TriangleAlert />} title={FLAGS[flag].label}>
          {run.flag_reasons[flag]}
        </Alert>
      ))}
      {run.cautions.map((caution) => (
        <Alert key={caution} role="note" color="yellow" icon={<Info size={18} />} py="xs">
          {caution}
        </Alert>
      ))}
    </>
  );
}
