export const NUMBER_HINT =
  "Write the number without thousands separators or a unit, such as 1500.5.";

const PLAIN = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** In 1,500 the comma may be a decimal mark or not. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** A typed number with a decimal point or comma; undefined for anything that leaves a doubt. */
export function parseNumber(typed: string): number | undefined {
  const text = typed.trim().replace("−", "-");
  const number = Number(text.replace(",", "."));
  return PLAIN.test(text) && !AMBIGUOUS.test(text) && Number.isFinite(number) ? number : undefined;
}

/** Also as a percentage: 10% is 0.1. */
export function parseShare(typed: string): number | undefined {
  if (!/%\s*$/.test(typed)) return parseNumber(typed);
  const percent = parseNumber(typed.replace(/%\s*$/, ""));
  return percent === undefined ? undefined : Number((percent / 100).toPrecision(15));
}

/** In 2,5 and 0,25 the comma may be a decimal mark, and in 10,000 a thousands separator. */
const DOUBTFUL_COMMA = /^[+-]?(\d+,\d|0,\d+|\d+(,\d{3})+)$/;

/** Numbers with commas, semicolons or spaces between them; undefined where that leaves a doubt. */
export function parseNumbers(typed: string): number[] | undefined {
  const words = typed.split(/,?[;\s]+/).filter(Boolean);
  if (words.some((word) => DOUBTFUL_COMMA.test(word))) return undefined;
  const numbers = words.flatMap((word) => word.split(",").filter(Boolean)).map(parseNumber);
  return numbers.every((number) => number !== undefined) ? numbers : undefined;
}
