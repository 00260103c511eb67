import { Box, Table, type TableProps } from "@mantine/core";

import classes from "./ScrollTable.module.css";

interface Props extends TableProps {
  label: string;
  maxHeight?: number;
}

/** A table that scrolls inside its card, by keyboard too. */
export function ScrollTable({ label, maxHeight, ...table }: Props) {
  return (
    <Box role="group" aria-label={label} tabIndex={0} mah={maxHeight} className={classes.scroller}>
      <Table aria-label={label} stickyHeader={maxHeight !== undefined} {...table} />
    </Box>
  );
}
