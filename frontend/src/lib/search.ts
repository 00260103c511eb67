const plain = (text: string) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[_-]/g, " ");

type Texts = (string | null | undefined)[];

/** The items whose texts hold every word, in any case; those whose names hold them first. */
export function searched<T>(
  items: T[],
  query: string,
  names: (item: T) => Texts,
  more: (item: T) => Texts,
): T[] {
  const words = plain(query).split(/\s+/);
  const holds = (texts: Texts) => words.every((word) => plain(texts.join(" ")).includes(word));
  return items
    .filter((item) => holds([...names(item), ...more(item)]))
    .sort((one, other) => Number(holds(names(other))) - Number(holds(names(one))));
}
