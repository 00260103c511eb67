import type { Estimate } from "@/lib/estimate";
import { type Format, formatList, formatSigned, formatSignedPoints, quoted } from "@/lib/format";
import type { Analysis } from "./useCausal";

export const effectFormat = ({ binary }: Analysis): Format =>
  binary ? formatSignedPoints : formatSigned;

const clear = ({ low, high }: Estimate) => low != null && high != null && (low > 0 || high < 0);

/** The finding in two or three sentences, claiming no more than the intervals allow. */
export function summary(analysis: Analysis, ofRun: boolean): string {
  const { pair, effects, binary } = analysis;
  const { observed, total, direct, indirect } = effects;
  if (observed.value === null) return observed.reason ?? "";
  const size = (value: number) =>
    effectFormat(analysis)(Math.abs(value)).replace("+", "").replace("pts", "points");
  const side = (value: number) => `${size(value)} ${value < 0 ? "lower" : "higher"}`;
  const what = binary
    ? `The rate of favorable ${ofRun ? "decisions" : "outcomes"}`
    : `The mean ${ofRun ? "prediction" : "outcome"}`;
  const gap = `${what} is ${side(observed.value)} for ${quoted(pair.unprivileged)} than for ${quoted(pair.privileged)}.`;
  if (total.value === null) return gap;

  const held = analysis.adjustment.covariates;
  const names = held.length > 4 ? `${held.length} other columns` : formatList(held);
  const adjusted = held.length
    ? `Among people alike in ${names}, it is ${side(total.value)}.`
    : "No column is static, so nothing was adjusted for.";
  const parts = [clear(direct) && "directly", clear(indirect) && "through other columns"].filter(
    (part) => part !== false,
  );
  const route = parts.length
    ? `The data point to an effect that runs ${parts.length > 1 ? "both " : ""}${formatList(parts)}.`
    : clear(total)
      ? ""
      : "That could be chance.";
  const picked =
    pair.choices > 1
      ? `The data picked these two groups from ${pair.choices} pairs, and the intervals are widened for that.`
      : "";
  return [gap, adjusted, route, picked].filter(Boolean).join(" ");
}

export function stepName({ kind, columns }: Analysis["waterfall"][number]): string {
  if (kind === "indirect") {
    return columns.length > 3
      ? `Through ${columns.length} mediators together`
      : `Through ${formatList(columns)}`;
  }
  return { direct: "Direct", total: "Direct and indirect together", confounded: "Confounded" }[
    kind
  ];
}
