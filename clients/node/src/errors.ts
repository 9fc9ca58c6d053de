import { inspect } from 'node:util';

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

/** The loop was used in a way that cannot give Node's order. */
export function misuse(message: string): TickwiseError {
  return new TickwiseError(message, 'FAILED_PRECONDITION');
}

export function messageOf(error: unknown): string {
  // Not `instanceof`: under Jest, Node's own errors are of another realm.
  const { message } = Object(error) as Partial<Error>;
  if (typeof message === 'string') return message.slice(0, 1000);
  return (typeof error === 'string' ? error : inspect(error)).slice(0, 1000);
}
