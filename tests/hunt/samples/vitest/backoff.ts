export interface Backoff {
  attempts: number;
  pauseMs: number;
}

export async function retry<Result>(action: () => Result, backoff: Backoff): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return action();
    } catch (error) {
      if (attempt === backoff.attempts) throw error;
    }
    // Delay "retry is prompt": callback or start, 25 ms
    await new Promise((resolve) => setTimeout(resolve, backoff.pauseMs));
  }
}
