import { Table, Text } from "@mantine/core";

import { useGlossary } from "@/api/glossary";
import { estimateText } from "@/lib/estimate";
import { formatList, formatSigned, quoted } from "@/lib/format";
import { EstimateValue } from "../EstimateValue";
import { ScrollTable } from "../ScrollTable";
import { TermLabel } from "../TermLabel";
import { VerdictBadge } from "../VerdictBadge";
import type { Assessment } from "./types";

interface Props {
  notions: Assessment["notions"];
  before?: Assessment["notions"];
}

/** Each notion's gap, score and verdict, under its goal. */
export function NotionsTable({ notions, before }: Props) {
  const glossary = useGlossary();
  const goalOf = (id: string) => glossary.term(id)?.goal ?? "other";
  const ids = Object.keys(notions);
  const leftOut = [...new Set(Object.values(notions).flatMap(({ left_out }) => left_out ?? []))];
  const sides = before ? [before, notions] : [notions];
  const suffixes = before ? [" before", " after"] : [""];
  const headings = (name: string, ta: "right" | "left") =>
    suffixes.map((suffix) => (
      <Table.Th key={suffix} ta={ta} pl={ta === "left" ? "sm" : undefined}>
        {name + suffix}
      </Table.Th>
    ));
  const estimates = (id: string, part: "gap" | "score") =>
    sides.map((side, index) => (
      <Table.Td key={index} ta="right">
        <EstimateValue estimate={side[id]?.[part]} />
      </Table.Td>
    ));
  return (
    <ScrollTable label="Fairness notions" horizontalSpacing={6}>
      {leftOut.length > 0 && (
        <Table.Caption ta="left">
          Some of these gaps do not count {formatList(leftOut.map(quoted))}: an unknown group, too
          few rows, or no defined value.
        </Table.Caption>
      )}
      <Table.Thead>
        <Table.Tr>
          <Table.Th miw={130}>Notion</Table.Th>
          {headings("Largest gap", "right")}
          {headings("Score", "right")}
          {headings("Verdict", "left")}
          {!before && <Table.Th>Why</Table.Th>}
        </Table.Tr>
      </Table.Thead>
      {[...new Set(ids.map(goalOf))].map((goal) => (
        <Table.Tbody key={goal}>
          <Table.Tr bg="var(--page-background)">
            <Table.Th scope="rowgroup" colSpan={before ? 7 : 5} py={6} fz="xs" fw={650}>
              <TermLabel id={goal} />
            </Table.Th>
          </Table.Tr>
          {ids
            .filter((id) => goalOf(id) === goal)
            .map((id) => (
              <Table.Tr key={id}>
                <Table.Th scope="row">
                  <TermLabel id={id} />
                  <Direction notion={notions[id]} />
                </Table.Th>
                {estimates(id, "gap")}
                {estimates(id, "score")}
                {sides.map((side, index) => (
                  <Table.Td key={index} pl="sm">
                    {side[id] && <VerdictBadge {...side[id]} />}
                  </Table.Td>
                ))}
                {!before && (
                  <Table.Td c="dimmed" fz="xs" w="36%">
                    {notions[id]?.grounds ?? notions[id]?.explanation}
                  </Table.Td>
                )}
              </Table.Tr>
            ))}
        </Table.Tbody>
      ))}
    </ScrollTable>
  );
}

/** Who is ahead among people who are alike in the legitimate columns. */
function Direction({ notion }: { notion: Assessment["notions"][string] | undefined }) {
  if (!notion?.adjusted || !notion.highest || !notion.lowest) return null;
  return (
    <Text size="xs" c="dimmed" maw={260}>
      Among like people, {quoted(notion.highest)} minus {quoted(notion.lowest)}:{" "}
      {estimateText(notion.adjusted, formatSigned)}
    </Text>
  );
}
