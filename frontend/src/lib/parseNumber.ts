export const NUMBER_HINT = "Write the number without thousands separators, such as 1500.5.";

const PLAIN = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
/** In 1,500 the comma may be a decimal mark or not. */
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** A typed number with a decimal point or comma; undefined for anything that leaves a doubt. */
export function parseNumber(typed: string): number | undefined {
  const text = typed.trim().replace("−", "-");
  const number = Number(text.replace(",", "."));
  return PLAIN.test(text) && !AMBIGUOUS.test(text) && Number.isFinite(number) ? number : undefined;
}
