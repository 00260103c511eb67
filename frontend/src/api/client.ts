import createClient from "openapi-fetch";

import { reportConnection } from "./connection";
import { ApiError } from "./errors";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

export const api = createClient<paths>();

/** The options of a call whose path holds an id. */
export const byId = (id: string) => ({ params: { path: { id } } });

/** Fired on the window when the server asks for its token. */
export const SIGN_IN_NEEDED = "forsetiml:sign-in-needed";

api.use({
  onError: () => {
    reportConnection(false);
    return ApiError.unreachable();
  },
  onResponse: ({ response }) => {
    // A proxy answers these for a server that is down.
    reportConnection(![502, 504].includes(response.status));
    if (response.status === 401) window.dispatchEvent(new Event(SIGN_IN_NEEDED));
  },
});

/** The body of a call to `api`; a refusal is thrown as an ApiError. */
export async function unwrap<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw ApiError.fromBody(error, response.status);
  return data as T;
}
