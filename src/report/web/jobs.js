// Long work, done a slice at a time so that the page goes on responding.

/**
 * Work that yields wherever it can be paused, and returns a T.
 * @template T
 * @typedef {Generator<void, T, void>} Job
 */

/** In ms: under one frame of the screen. */
const TIME_SLICE = 12;

/**
 * The jobs that are under way, each by the id of the part that waits for it.
 * @type {Map<string, Job<void>>}
 */
const jobs = new Map();

/**
 * Starts a job in place of the last one for the part `id`, which is marked as busy until the job
 * ends. Its first step is done when this returns, and so is all of a short job.
 * @type {(id: string, job: Job<void>) => void}
 */
function startJob(id, job) {
  const runSlice = () => {
    const deadline = performance.now() + TIME_SLICE;
    while (jobs.get(id) === job) {
      if (job.next().done) return stopJob(id);
      if (performance.now() > deadline) return void setTimeout(runSlice);
    }
  };
  jobs.set(id, job);
  part(id).ariaBusy = "true";
  runSlice();
}

/** @type {(id: string) => void} */
function stopJob(id) {
  jobs.delete(id);
  part(id).ariaBusy = null;
}

/** Does all of a short job at once. @type {<T>(job: Job<T>) => T} */
function finished(job) {
  let step = job.next();
  while (!step.done) step = job.next();
  return step.value;
}
