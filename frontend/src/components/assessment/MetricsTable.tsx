import { Table, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import type { Estimate } from "@/lib/estimate";
import { changeFormat, type Format, formatCount } from "@/lib/format";

import { EstimateValue } from "../EstimateValue";
import { ScrollTable } from "../ScrollTable";
import { TermLabel } from "../TermLabel";
import type { Assessment } from "./types";

interface Props {
  label: string;
  metrics: Record<string, Estimate>;
  /** With it, the table compares before and after instead of explaining each metric. */
  before?: Record<string, Estimate>;
  notes?: Assessment["notes"];
}

export function MetricsTable({ label, metrics, before, notes }: Props) {
  const glossary = useGlossary();
  return (
    <ScrollTable label={label}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Metric</Table.Th>
          {before && <Table.Th ta="right">Before</Table.Th>}
          <Table.Th ta="right">{before ? "After" : "Value"}</Table.Th>
          {before ? <Table.Th ta="right">Change</Table.Th> : <Table.Th pl="xl">Meaning</Table.Th>}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {Object.entries(metrics).map(([id, estimate]) => (
          <Table.Tr key={id}>
            <Table.Th scope="row" miw={before ? undefined : 220}>
              <TermLabel id={id} />
              {notes?.[id] && (
                <Text size="xs" c="dimmed" maw={420}>
                  {notes[id]}
                </Text>
              )}
            </Table.Th>
            {[...(before ? [before[id]] : []), estimate].map((shown, index) => (
              <Table.Td key={index} ta="right">
                <EstimateValue estimate={shown} format={glossary.format(id)} />
              </Table.Td>
            ))}
            {before ? (
              <Table.Td ta="right" style={{ whiteSpace: "nowrap" }}>
                {changeText(glossary.format(id), before[id], estimate)}
              </Table.Td>
            ) : (
              <Table.Td pl="xl" c="dimmed">
                {glossary.term(id)?.meaning}
              </Table.Td>
            )}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </ScrollTable>
  );
}

/** After minus before, in the metric's own unit. */
export function changeText(format: Format, before?: Estimate, after?: Estimate): string {
  if (before?.value == null || after?.value == null) return "–";
  return changeFormat(format)(after.value - before.value);
}

/** Which two groups the signed metrics compare. */
export function PairNote({ pair }: Pick<Assessment, "pair">) {
  return (
    <Text size="sm" c="dimmed">
      Differences are <b>{pair.unprivileged}</b> minus <b>{pair.privileged}</b>, and ratios the
      first over the second. {howChosen(pair)}
    </Text>
  );
}

function howChosen({ named, reference, choices }: Assessment["pair"]): string {
  const picked = choices > 1;
  const sentences = [
    !named && !reference && "They have the lowest and the highest rate or mean.",
    picked && reference && "The first has the lowest rate or mean of the others.",
    reference && "The second is the reference group that you named.",
    picked && named && "The second has the highest rate or mean of the others.",
    picked &&
      `The intervals allow for a pair that was picked from ${formatCount(choices)}. Unknown groups are not picked, and small ones only where there is no other.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
