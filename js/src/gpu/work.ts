import type { Gpu } from "./context";

/** GPU work that ends in a result. Each yield is a point at which it may be paused or abandoned. */
export type Work<T = void> = Generator<void, T>;

/** Milliseconds of work that are handed to the GPU at a time. The next frame may have to wait for an idle batch. */
const BATCH = 50;
const IDLE_BATCH = 5;

export function complete<T>(work: Work<T>): T {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** Feeds the GPU in small batches, so that the page stays responsive. Idle work gives up when the GPU is wanted. */
export async function paced<T>(gpu: Gpu, work: Work<T | undefined>, idle: boolean): Promise<T | undefined> {
  let step: IteratorResult<void, T | undefined> | undefined;
  for (let slices = 1, quickest = Infinity; !(idle && gpu.wanted);) {
    if (step?.done) return step.value;
    const start = performance.now();
    for (let slice = 0; slice < slices && !step?.done; slice++) step = work.next();
    await gpu.finished(idle);
    const taken = performance.now() - start;
    // Some browsers take a whole frame to say that any batch is done. Then batches grow until they add to that.
    quickest = Math.min(quickest, taken);
    slices = taken < Math.max(idle ? IDLE_BATCH : BATCH, 1.3 * quickest) ? slices + 1 : Math.ceil(slices / 2);
  }
  work.return(undefined);
  return undefined;
}
