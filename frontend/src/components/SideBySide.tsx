import { Grid, type GridProps } from "@mantine/core";
import type { ReactNode } from "react";

interface Props extends GridProps {
  /** The first part's width, in twelfths. */
  first: number;
  /** Whether both are made equally tall. */
  level?: boolean;
  children: [ReactNode, ReactNode];
}

/** Two parts of a page in a row, or one above the other in a narrow window. */
export function SideBySide({ first, level, children, ...grid }: Props) {
  const column = (md: number) => ({ span: { base: 12, md }, display: level ? "grid" : undefined });
  return (
    <Grid {...grid}>
      <Grid.Col {...column(first)}>{children[0]}</Grid.Col>
      <Grid.Col {...column(12 - first)}>{children[1]}</Grid.Col>
    </Grid>
  );
}
