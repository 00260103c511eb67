import { Box, Table, type TableProps } from "@mantine/core";
import { Fragment, type ReactNode } from "react";

import { Breakable } from "./Breakable";
import classes from "./DataTable.module.css";

export interface DataColumn<Row> {
  /** None above controls. */
  title?: ReactNode;
  cell: (row: Row, index: number) => ReactNode;
  /** Numbers are set to the right. */
  right?: boolean;
  minWidth?: number;
  /** Whether it names the rows; by default the first with a title does. */
  names?: boolean;
}

interface Props<Row> extends TableProps {
  label: string;
  rows: readonly Row[];
  columns: (DataColumn<NoInfer<Row>> | false | undefined)[];
  selected?: (row: Row) => boolean;
  /** A heading to put above this row. */
  heading?: (row: Row, index: number) => ReactNode;
  maxHeight?: number;
}

const ROW_NAME = { component: "th", scope: "row" };

/** Every table. It scrolls inside its card, by keyboard too. */
export function DataTable<Row>(props: Props<Row>) {
  const { label, rows, columns: wanted, selected, heading, maxHeight, ...table } = props;
  const columns = wanted.filter((column) => !!column);
  const naming = columns.find(({ names }) => names) ?? columns.find(({ title }) => title);
  const look = ({ right, minWidth }: DataColumn<Row>) => ({
    ta: right ? ("right" as const) : ("left" as const),
    miw: minWidth,
  });
  return (
    <Box role="group" aria-label={label} tabIndex={0} mah={maxHeight} className={classes.scroller}>
      <Table aria-label={label} stickyHeader={maxHeight !== undefined} {...table}>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column, index) =>
              column.title ? (
                <Table.Th key={index} {...look(column)}>
                  {column.title}
                </Table.Th>
              ) : (
                <Table.Td key={index} w={1} />
              ),
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, position) => (
            <Fragment key={position}>
              {heading?.(row, position) && (
                <Table.Tr bg="var(--page-background)">
                  <Table.Th scope="colgroup" colSpan={columns.length} py={6} fz="xs" fw={650}>
                    {heading(row, position)}
                  </Table.Th>
                </Table.Tr>
              )}
              <Table.Tr bg={selected?.(row) ? "var(--selected-background)" : undefined}>
                {columns.map((column, index) => (
                  <Table.Td key={index} {...look(column)} {...(column === naming && ROW_NAME)}>
                    {column.cell(row, position)}
                  </Table.Td>
                ))}
              </Table.Tr>
            </Fragment>
          ))}
        </Table.Tbody>
      </Table>
    </Box>
  );
}

const MOST_LETTERS_ON_A_LINE = 32;

/** One of the user's own columns. Its cells set its width, and only a long value wraps. */
export function userColumn<Row>(
  name: string,
  text: (row: Row, index: number) => string | null | undefined,
  look?: (row: Row, index: number) => { fw?: number; c?: string; fs?: string } | false | undefined,
): DataColumn<Row> {
  return {
    title: <Breakable text={name} />,
    minWidth: Math.min(200, 7 * name.length),
    cell: (...row) => {
      const long = (text(...row)?.length ?? 0) > MOST_LETTERS_ON_A_LINE;
      return (
        <Box {...look?.(...row)} {...(long ? { miw: 240 } : { style: { whiteSpace: "nowrap" } })}>
          {text(...row)}
        </Box>
      );
    },
  };
}
