import { Table } from "@mantine/core";

/** The headings of a table's columns of numbers, which are set to the right. */
export function NumberHeadings({ titles }: { titles: string[] }) {
  return titles.map((title) => (
    <Table.Th key={title} ta="right">
      {title}
    </Table.Th>
  ));
}
