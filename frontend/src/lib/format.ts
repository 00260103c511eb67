/** How numbers, dates and ids are written for people. */

export type Format = (value: number) => string;

const write = (value: number, options: Intl.NumberFormatOptions) =>
  value.toLocaleString("en-US", { signDisplay: "negative", ...options }).replace("-", "−");

const decimals = (digits: number) => ({
  minimumFractionDigits: digits,
  maximumFractionDigits: digits,
});

/** Below this, a value is floating-point noise. */
const NOISE = 1e-12;

/** Three decimals, fewer for large values; a small value is not rounded to zero. */
export const formatNumber: Format = (value) => {
  const size = Math.abs(value);
  if (size > NOISE && size < 0.001) return write(value, { maximumSignificantDigits: 1 });
  return write(value, decimals(size >= 1000 ? 0 : size >= 10 ? 1 : 3));
};

/** A share as a percentage; only none is 0% and only all is 100%. */
export const formatPercent: Format = (value) => {
  if (value > NOISE && value < 0.0005) return "<0.1%";
  if (value >= 0.9995 && value < 1 - NOISE) return ">99.9%";
  return write(value, { style: "percent", ...decimals(1) });
};

export const formatCount: Format = (value) => write(value, decimals(0));

/** Without trailing zeros: for settings and axis ticks. */
export const formatShort: Format = (value) =>
  write(value, Math.abs(value) >= 1000 ? decimals(0) : { maximumSignificantDigits: 4 });

export const formatSigned: Format = (value) => (value > NOISE ? "+" : "") + formatNumber(value);

/** A difference of two shares, in percentage points. */
export const formatPoints: Format = (value) =>
  `${write(value * 100, { ...decimals(1), signDisplay: "exceptZero" })} pts`;

export const formatSeconds: Format = (seconds) =>
  seconds < 90
    ? `${write(seconds, { maximumSignificantDigits: 2 })} s`
    : `${write(seconds / 60, decimals(1))} min`;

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
