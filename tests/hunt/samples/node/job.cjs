exports.startJob = (onDone) => {
  const job = { state: 'running' };
  const finish = () => {
    job.state = 'done';
    onDone?.();
  };
  // Delay "job finishes": callback, 20 ms
  setTimeout(() => {
    // Delay "job finishes": start, 20 ms
    setTimeout(finish, 30);
  }, 30);
  return job;
};
