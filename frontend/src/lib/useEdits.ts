import { hashKey } from "@tanstack/react-query";

import { isConflict } from "@/api/errors";
import { useDraft } from "./useDraft";

export interface Edits<T> {
  now: Partial<T>;
  /** The saved value of each edited field, when it was first edited. */
  was: Partial<T>;
}

/**
 * Unsent changes to something saved. Only the edited fields are kept, so the others follow what is
 * saved elsewhere. Send `base` with `value`, and the server merges the edited ones too.
 */
export function useEdits<T extends object>(saved: T, ...subject: unknown[]) {
  const [edits, setEdits] = useDraft<Edits<T>>(...subject);
  const [value, base]: [T, T] = [
    { ...saved, ...edits?.now },
    { ...saved, ...edits?.was },
  ];
  const keep = (wanted: T, from: T) => {
    const names = (Object.keys(wanted) as (keyof T)[]).filter(
      (name) => hashKey([wanted[name]]) !== hashKey([from[name]]),
    );
    const pick = (all: T) => Object.fromEntries(names.map((name) => [name, all[name]]));
    setEdits(names.length ? ({ now: pick(wanted), was: pick(from) } as Edits<T>) : null);
  };
  return {
    value,
    base,
    edited: edits !== null,
    edit: (change: Partial<T>) => keep({ ...value, ...change }, base),
    discard: () => setEdits(null),
    /** Once the user has been told of a clash, saving again makes these edits stand. */
    onError: (error: unknown) => isConflict(error) && setEdits({ now: edits?.now ?? {}, was: {} }),
  };
}
