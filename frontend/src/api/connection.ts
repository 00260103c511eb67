import { useSyncExternalStore } from "react";

let lost = false;
const listeners = new Set<() => void>();

/** Every call says whether the server answered it. */
export function reportConnection(answered: boolean) {
  if (lost === !answered) return;
  lost = !answered;
  for (const listener of listeners) listener();
}

export const isServerLost = () => lost;

export function onConnectionChange(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** While it is, nothing on the page can be said to be running. */
export const useServerLost = () => useSyncExternalStore(onConnectionChange, isServerLost);
