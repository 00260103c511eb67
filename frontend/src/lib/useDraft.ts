import { useSessionStorage } from "@mantine/hooks";
import { hashKey } from "@tanstack/react-query";

/**
 * Unsent input, which outlives a reload and a look at another page, but not the browser's tab.
 * It is null until it is set. `subject` says what it belongs to.
 */
export function useDraft<T>(...subject: unknown[]) {
  const [draft, setDraft] = useSessionStorage<T | null>({
    key: hashKey(["draft", ...subject]),
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  return [draft, setDraft] as const;
}
