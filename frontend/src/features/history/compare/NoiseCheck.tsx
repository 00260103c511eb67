import { Badge, MultiSelect, SimpleGrid, Text } from "@mantine/core";
import { useState } from "react";

import type { Schemas } from "@/api/client";
import { useGlossary } from "@/api/glossary";
import { DataTable } from "@/components/DataTable";
import { EstimateValue } from "@/components/EstimateValue";
import { NameSelect } from "@/components/forms/NameSelect";
import { Section } from "@/components/Section";
import { Loaded } from "@/components/states";
import { valueText } from "@/lib/estimate";
import { changeFormat, formatCount, plural } from "@/lib/format";
import { useRunDifference } from "../api";
import type { Comparable, SelectedRun } from "./comparison";

interface Props {
  /** At least two, judged on the same rows. */
  runs: SelectedRun[];
  names: Map<string, string>;
  /** The runs' ids, the leader and its rival first. */
  order: string[];
  unlike: Comparable["unlike"];
}

/** Whether two runs differ by more than the luck of the test rows. */
export function NoiseCheck({ runs, names, order, unlike }: Props) {
  const glossary = useGlossary();
  const ids = runs.map(({ run }) => run.id);
  const [chosen, setPair] = useState<string[]>();
  const [first = "", second = ""] = chosen ?? order;
  const [notions, setNotions] = useState<string[]>([]);
  const difference = useRunDifference({ first, second, notions });
  const options = ids.map((id) => ({ value: id, label: names.get(id) ?? id }));
  const shared = Object.keys(runs[0]?.run.gaps ?? {}).filter(
    (id) => !unlike[id] && runs.every(({ run }) => id in run.gaps),
  );
  return (
    <Section
      title="Do two runs differ beyond noise?"
      description="Both are judged on the same resamples of their test rows, so only the people whom they decide differently count."
    >
      <SimpleGrid minColWidth={220} autoFlow="auto-fit">
        <NameSelect
          label="First run"
          allowDeselect={false}
          data={options}
          value={first}
          onChange={(id) => id && setPair([id, id === second ? first : second])}
        />
        <NameSelect
          label="Second run"
          allowDeselect={false}
          data={options}
          value={second}
          onChange={(id) => id && setPair([id === first ? second : first, id])}
        />
        <MultiSelect
          label="Gaps"
          placeholder={notions.length ? undefined : "Those aimed at"}
          data={shared.map((id) => ({ value: id, label: glossary.title(id) }))}
          value={notions}
          onChange={setNotions}
        />
      </SimpleGrid>
      <Loaded query={difference} label="Resampling the test rows">
        {({ measures, decided_differently, test_rows }) => (
          <>
            <Differences measures={measures} />
            <Text size="xs" c="dimmed">
              They decide {formatCount(decided_differently)} of {plural(test_rows, "test row")}{" "}
              differently. The paired intervals hold together at 95%. They cover the choice of test
              rows, not what training on other rows would change.
            </Text>
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Differences({ measures }: { measures: Schemas["MeasureDifference"][] }) {
  const { title, format } = useGlossary();
  return (
    <DataTable
      label="Differences"
      rows={measures}
      columns={[
        { title: "Measure", cell: ({ id, is_gap }) => title(id) + (is_gap ? " gap" : "") },
        { title: "First", right: true, cell: ({ id, first }) => valueText(first, format(id)) },
        { title: "Second", right: true, cell: ({ id, second }) => valueText(second, format(id)) },
        {
          title: "Second minus first",
          right: true,
          cell: ({ id, difference }) => (
            <EstimateValue estimate={difference} format={changeFormat(format(id))} />
          ),
        },
        {
          title: "Verdict",
          cell: ({ better, difference: { low } }) => (
            <Badge color={better ? "brand" : "gray"} miw="max-content">
              {better ? `The ${better} is better` : low == null ? "Cannot say" : "Within noise"}
            </Badge>
          ),
        },
      ]}
    />
  );
}
