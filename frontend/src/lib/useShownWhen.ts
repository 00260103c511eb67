import { useEffect, useRef } from "react";

/** A ref for what answers a selection. It is scrolled into view for each new one, if it has to be. */
export function useShownWhen(selection: unknown) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (selection) element.current?.scrollIntoView({ block: "nearest" });
  }, [selection]);
  return element;
}
