import { Select } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { formatCount } from "@/lib/format";
import { IntervalChart } from "./IntervalChart";

/** Audits and runs both carry these fields. */
export type Assessment = Pick<Schemas["Run"], "groups" | "notes">;

interface Props {
  assessment: Assessment;
  /** Drawn beside it in gray, such as the baseline of a mitigated run. */
  before?: Assessment;
}

/** One rate, which the user picks, across the groups. */
export function GroupRatesChart({ assessment, before }: Props) {
  const glossary = useGlossary();
  const [picked, setPicked] = useState("selection_rate");
  const ids = Object.keys(assessment.groups[0]?.rates ?? {}).filter(
    (id) => glossary.format(id) !== formatCount,
  );
  const rate = [picked, "mean_prediction"].find((id) => ids.includes(id)) ?? ids[0];
  if (!rate) return null;
  const title = glossary.title(rate);
  const estimates = ({ groups }: Assessment) =>
    assessment.groups.map(({ name }) => groups.find((group) => group.name === name)?.rates[rate]);
  return (
    <IntervalChart
      title={`${title} by group`}
      description={assessment.notes?.[rate] ?? glossary.term(rate)?.meaning}
      names={assessment.groups.map(({ name, small }) => (small ? `${name} (small)` : name))}
      series={
        before
          ? [
              { name: "Before", estimates: estimates(before), muted: true },
              { name: "After", estimates: estimates(assessment) },
            ]
          : [{ name: title, estimates: estimates(assessment) }]
      }
      axisLabel={title}
      format={glossary.format(rate)}
      controls={
        <Select
          aria-label="Rate to draw"
          size="xs"
          w={200}
          allowDeselect={false}
          data={ids.map((id) => ({ value: id, label: glossary.title(id) }))}
          value={rate}
          onChange={(id) => id && setPicked(id)}
        />
      }
    />
  );
}
