import { Text, Tooltip } from "@mantine/core";

import { type Estimate, intervalText, NOT_DEFINED } from "@/lib/estimate";
import { type Format, formatNumber } from "@/lib/format";

interface Props {
  estimate: Estimate | undefined;
  format?: Format;
  /** For a headline figure, which has room to spell out why it is undefined. */
  large?: boolean;
}

/** A rounded value over its 95% interval, or why there is none. */
export function EstimateValue({ estimate, format = formatNumber, large = false }: Props) {
  if (estimate?.value == null) return <Undefined reason={estimate?.reason} large={large} />;
  const interval = intervalText(estimate, format);
  return (
    <div style={{ whiteSpace: large ? undefined : "nowrap", fontVariantNumeric: "tabular-nums" }}>
      <Text fz={large ? 26 : "sm"} fw={large ? 650 : 500} lh={1.3}>
        {format(estimate.value)}
      </Text>
      {interval && (
        <Text size="xs" c="dimmed" title="95% interval">
          {interval}
        </Text>
      )}
    </div>
  );
}

function Undefined({ reason, large }: { reason?: string | null; large: boolean }) {
  if (large || !reason) {
    return (
      <div>
        <Text fz={large ? "lg" : "sm"} c="dimmed">
          {NOT_DEFINED}
        </Text>
        {reason && (
          <Text size="xs" c="dimmed">
            {reason}
          </Text>
        )}
      </div>
    );
  }
  return (
    <Tooltip label={reason}>
      <Text span size="sm" c="dimmed" td="underline dotted" tabIndex={0} style={{ cursor: "help" }}>
        {NOT_DEFINED}
      </Text>
    </Tooltip>
  );
}
