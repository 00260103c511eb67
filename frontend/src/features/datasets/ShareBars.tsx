import { Text } from "@mantine/core";

import type { Schemas } from "@/api/client";
import { seriesColor, usePalette } from "@/components/charts/palette";
import { formatCount, formatPercent } from "@/lib/format";
import classes from "./ShareBars.module.css";

interface Props {
  label: string;
  values: Schemas["GroupSize"][];
  withCounts?: boolean;
}

/** Plain elements rather than a chart, since a page may hold dozens. */
export function ShareBars({ label, values, withCounts }: Props) {
  const background = seriesColor(usePalette(), 0);
  const size = withCounts ? "sm" : "xs";
  return (
    <ul className={classes.bars} aria-label={label}>
      {values.map(({ value, count, share }) => (
        <li key={value} className={classes.bar}>
          <Text size={size}>{value}</Text>
          <div className={classes.track}>
            <div className={classes.fill} style={{ width: `${100 * share}%`, background }} />
          </div>
          <Text size={size} c="dimmed" ta="right">
            {withCounts && `${formatCount(count)} · `}
            {formatPercent(share)}
          </Text>
        </li>
      ))}
    </ul>
  );
}
