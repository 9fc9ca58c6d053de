import type { Advance, Run } from './results.js';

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

/** A run or a loop was stopped where a real process would have gone on. */
export class UnfinishedError extends TickwiseError {
  override name = 'UnfinishedError';

  constructor(
    message: string,
    readonly partial: Run | Advance,
  ) {
    super(message, 'UNFINISHED');
  }
}

export function ignoreNotFound(error: unknown): void {
  if (!(error instanceof TickwiseError && error.code === 'NOT_FOUND')) throw error;
}
