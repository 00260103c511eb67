import { startTransition, useOptimistic } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";

/** A parameter of the current route's path, such as `datasetId`. */
export function usePathParam(name: string): string {
  const value = useParams()[name];
  if (value === undefined) throw new Error(`The route has no parameter ${name}.`);
  return value;
}

type ParamChanges = Record<string, string | string[] | null>;

/** The query string as state that changes at once, so that it can drive a slider or a text box. */
export function useUrlParams() {
  const navigate = useNavigate();
  const [params, show] = useOptimistic(useSearchParams()[0]);
  const update = (changes: ParamChanges) => {
    // The address already has other components' changes, while `params` waits for their render.
    const next = new URLSearchParams(window.location.search);
    for (const [name, values] of Object.entries(changes)) {
      next.delete(name);
      for (const value of [values].flat()) if (value) next.append(name, value);
    }
    startTransition(async () => {
      show(next);
      await navigate({ search: next.toString() }, { replace: true, preventScrollReset: true });
    });
  };
  return [params, update] as const;
}
