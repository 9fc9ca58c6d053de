exports.startJob = (onDone) => {
  const job = { state: 'running' };
  const finish = () => {
    job.state = 'done';
    onDone?.();
  };
  setTimeout(() => {
    setTimeout(finish, 30);
  }, 30);
  return job;
};
