import { useSessionStorage } from "@mantine/hooks";
import { hashKey } from "@tanstack/react-query";

const keyOf = (subject: unknown[]) => hashKey(["draft", ...subject]);

/**
 * Unsent input, which outlives a reload and a look at another page, but not the browser's tab.
 * It is null until it is set. `subject` says what it belongs to.
 */
export function useDraft<T>(...subject: unknown[]) {
  const [draft, setDraft] = useSessionStorage<T | null>({
    key: keyOf(subject),
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  return [draft, setDraft] as const;
}

/** Leaves a draft for a form that is not open. */
export function leaveDraft(subject: unknown[], draft: unknown) {
  sessionStorage.setItem(keyOf(subject), JSON.stringify(draft));
}

/** A record's copy goes on with the drafts that belong to the record. */
export function copyDrafts(id: string, copyId: string) {
  for (const key of Object.keys(sessionStorage).filter((key) => key.includes(id)))
    sessionStorage.setItem(key.replace(id, copyId), sessionStorage.getItem(key) ?? "null");
}
