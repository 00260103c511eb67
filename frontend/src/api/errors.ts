/** A refusal from the API; `field` names the input to show it beside. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly field: string | null = null,
  ) {
    super(message);
  }

  static fromBody(body: unknown, status: number): ApiError {
    const error = (body as { error?: { message: string; field: string | null } } | null)?.error;
    return new ApiError(
      error?.message ?? `The server answered with status ${status}.`,
      status,
      error?.field,
    );
  }

  static unreachable(): ApiError {
    return new ApiError("The server cannot be reached. Check that it is still running.", 0);
  }
}

/**
 * The message, if the error is about this field or a part of it. A leading path is ignored:
 * "cuts" matches `cuts`, `roles.cuts` and `roles.cuts.age`.
 */
export function fieldError(error: unknown, field: string): string | undefined {
  const matches = error instanceof ApiError && `.${error.field}.`.includes(`.${field}.`);
  return matches ? error.message : undefined;
}

const hasStatus = (status: number) => (error: unknown) =>
  error instanceof ApiError && error.status === status;

export const isUnreachable = hasStatus(0);
export const isGone = hasStatus(404);
/** What the user changed was changed elsewhere too. */
export const isConflict = hasStatus(409);

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : "Something unexpected went wrong.";
}
