import type { Format } from "./format";

export interface Estimate {
  value: number | null;
  low?: number | null;
  high?: number | null;
  reason?: string | null;
}

export const NOT_DEFINED = "Not defined";

export function intervalText({ low, high }: Estimate, format: Format): string | null {
  if (low == null) return null;
  if (high == null) return `${format(low)} or more`;
  return `${format(low).replace(" points", "")} to ${format(high)}`;
}

/** One line for a tooltip or a chart's table. */
export function estimateText(estimate: Estimate | undefined, format: Format): string {
  if (estimate?.value == null) {
    return estimate?.reason ? `${NOT_DEFINED}: ${estimate.reason}` : NOT_DEFINED;
  }
  const interval = intervalText(estimate, format);
  return format(estimate.value) + (interval ? ` (${interval})` : "");
}

/** A point value that may be undefined. */
export function valueText(value: number | null | undefined, format: Format): string {
  return value == null ? NOT_DEFINED : format(value);
}
