// Long work, done a slice at a time so that the page goes on responding.

/**
 * Work that yields wherever it can be paused, and returns a T.
 * @template T
 * @typedef {Generator<void, T, void>} Job
 */

/** In ms: under one frame of the screen. */
const TIME_SLICE = 12;

/** The job that is under way for each purpose. @type {Map<string, Job<void>>} */
const jobs = new Map();

/**
 * Starts a job in place of the last one with that purpose. A short one is done when this returns.
 * @type {(purpose: string, job: Job<void>) => void}
 */
function startJob(purpose, job) {
  const runSlice = () => {
    const deadline = performance.now() + TIME_SLICE;
    while (jobs.get(purpose) === job) {
      if (performance.now() > deadline) return void setTimeout(runSlice);
      if (job.next().done) return;
    }
  };
  jobs.set(purpose, job);
  runSlice();
}
