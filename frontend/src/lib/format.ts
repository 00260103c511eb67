/**
 * How numbers, dates and ids are written for people. The server writes numbers alike:
 * tests/present/fixture.json holds both to the same texts.
 */

import type { Schemas } from "@/api/client";

export type Format = (value: number) => string;
export type Unit = Schemas["Term"]["unit"];

const write = (value: number, options: Intl.NumberFormatOptions) =>
  value.toLocaleString("en-US", { signDisplay: "negative", ...options });

const decimals = (digits: number) => ({
  minimumFractionDigits: digits,
  maximumFractionDigits: digits,
});

/** Below this, a value is floating-point noise. */
const NOISE = 1e-12;

const isUnder = (value: number, limit: number) =>
  Math.abs(value) > NOISE && Math.abs(value) < limit;

/** Three decimals, or four significant digits where large; a small value is not shown as 0. */
export const formatNumber: Format = (value) => {
  const size = Math.abs(value);
  if (isUnder(value, 0.001)) return write(value, { maximumSignificantDigits: 1 });
  return write(value, decimals(size < 10 ? 3 : size < 100 ? 2 : size < 1000 ? 1 : 0));
};

const hundredths = (value: number, fine = isUnder(value, 0.0005)) =>
  write(value, { style: "percent", ...decimals(fine ? 3 : 1) });

/** A share as a percentage; only none is 0.0% and only all is 100.0%. */
export const formatPercent: Format = (value) => {
  if (value > NOISE && value < 0.000005) return "<0.001%";
  if (value < 0.9995 || value >= 1 - NOISE) return hundredths(value);
  return value < 0.999995 ? hundredths(value, true) : ">99.999%";
};

/** A difference of two shares. */
export const formatPoints: Format = (value) => hundredths(value).replace("%", " points");

export const formatCount: Format = (value) => write(value, decimals(0));

/** Without trailing zeros: for settings and axis ticks. */
export const formatShort: Format = (value) =>
  write(value, Math.abs(value) >= 1000 ? decimals(0) : { maximumSignificantDigits: 4 });

export const FORMATS: Record<Unit, Format> = {
  number: formatNumber,
  percent: formatPercent,
  points: formatPoints,
  count: formatCount,
  p_value: (value) => (value < 0.001 ? "under 0.001" : formatNumber(value)),
  exact: (value) => write(value, { maximumSignificantDigits: 17, useGrouping: false }),
};

const plus = (value: number) => (value > NOISE ? "+" : "");
export const formatSigned: Format = (value) => plus(value) + formatNumber(value);
export const formatSignedPoints: Format = (value) => plus(value) + formatPoints(value);

/** For the difference of two values that are written in this format. */
export const changeFormat = (format: Format) =>
  format === formatPercent ? formatSignedPoints : formatSigned;

export function formatDate(iso: string): string {
  return new Date(iso)
    .toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })
    .replaceAll(" ", "\u00a0");
}

/** "1 row", "2,000 rows". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** A group's or a value's name in a sentence, where it could pass for the sentence's own words. */
export const quoted = (name: string) => `“${name}”`;

/** "a, b and c". */
export function formatList(items: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(items);
}

/** One of our own ids as words, where no title exists. Never for users' text. */
export function humanize(id: string): string {
  return capitalize(id.replaceAll("_", " "));
}

export function capitalize(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}
