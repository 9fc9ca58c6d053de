// A job of two steps, 30 ms each.
exports.startJob = () => {
  const job = { state: 'running' };
  job.finished = new Promise((resolve) => setTimeout(resolve, 30))
    .then(() => new Promise((resolve) => setTimeout(resolve, 30)))
    .then(() => (job.state = 'done'));
  return job;
};
