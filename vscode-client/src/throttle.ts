import { setTimeout } from "node:timers/promises";

const REST_MILLISECONDS = 500;

/** Runs a task at once, and answers all calls during a run, or the rest after it, with one more run. */
export function throttled(task: () => Promise<void>): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    while (wanted && !running) {
      [running, wanted] = [true, false];
      try {
        await task();
        await setTimeout(REST_MILLISECONDS);
      } finally {
        running = false;
      }
    }
  };
}
