import { createContext, type ReactNode, use, useCallback, useRef, useState } from "react";

import { FormError } from "./FormError";

interface Props {
  /** Left out where the fields take effect as they are typed. */
  onSubmit?: () => unknown;
  /** Where Enter in a field is more likely to end that field than the whole form. */
  byButtonOnly?: boolean;
  children: ReactNode;
}

const Fields = createContext({ readable: true, check: () => {} });

/** Whether every field of the form can be read; a field calls `check` when that changes. */
export const useFields = () => use(Fields);

/** It is not sent while one of its fields cannot be read. */
export function Form({ onSubmit, byButtonOnly, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [readable, setReadable] = useState(true);
  const check = useCallback(() => setReadable(!form.current?.querySelector("input:invalid")), []);
  return (
    <form
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.();
      }}
      onKeyDown={(event) => {
        const inField = event.target instanceof HTMLInputElement;
        if (byButtonOnly && inField && event.key === "Enter") event.preventDefault();
      }}
    >
      <Fields value={{ readable, check }}>{children}</Fields>
    </form>
  );
}

/** In place of a result that an unreadable field would falsify. */
export function WhileReadable({ children }: { children: ReactNode }) {
  if (useFields().readable) return children;
  return <FormError error={new Error("Correct the marked field to see the result.")} />;
}
