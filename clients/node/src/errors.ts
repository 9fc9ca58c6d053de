/** Has the server's message. */
export class TickwiseError extends Error {
  override name = 'TickwiseError';

  /** @param code The name of a gRPC status, such as `NOT_FOUND`, or `UNFINISHED`. */
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

export function ignoreNotFound(error: unknown): void {
  if (!(error instanceof TickwiseError && error.code === 'NOT_FOUND')) throw error;
}
