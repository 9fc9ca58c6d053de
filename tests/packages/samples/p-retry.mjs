import pRetry, { AbortError } from 'p-retry';

let isUp = false;
setTimeout(() => setTimeout(() => (isUp = true), 2), 2);
const connect = (attempt) => {
  if (!isUp) throw new Error(`refused ${attempt}`);
  return `connected on attempt ${attempt}`;
};
const onFailedAttempt = ({ error }) => console.log(error.message);
console.log(await pRetry(connect, { retries: 2, minTimeout: 3, onFailedAttempt }).catch(() => 'gave up'));
await pRetry(() => Promise.reject(new AbortError('forbidden'))).catch((error) => console.log(error.message));
