#include "runtimes/preload/pool_gate.h"

#include <utility>

namespace tickwise::preload {
namespace {

// A job is kept alive by the loop's side until it has been reported.
constinit thread_local PoolGate::Job* job_of_this_thread = nullptr;

void Wait(sem_t& semaphore) {
  while (sem_wait(&semaphore) != 0) continue;  // A signal interrupted it.
}

}  // namespace

PoolGate::Job::Job() {
  sem_init(&released_, 0, 0);
  sem_init(&reported_, 0, 0);
}

void PoolGate::Job::Release() { sem_post(&released_); }

void PoolGate::Job::RunToEnd() {
  Release();
  Wait(reported_);
}

// Submitting a job ends with the pool's mutex. A loop of our own keeps that job from the script's.
void PoolGate::FindPool() {
  UvStorage request;
  uv_loop_init(&private_loop_);
  uv_queue_work(&private_loop_, &request, [](void*) {}, nullptr);
  pthread_mutex_t* const mutex = last_locked_;
  uv_run(&private_loop_, /*mode=*/0);
  pool_mutex_ = mutex;
}

std::shared_ptr<PoolGate::Job> PoolGate::AfterLoopThreadLock(pthread_mutex_t* mutex) {
  last_locked_ = mutex;
  if (mutex != pool_mutex_) return nullptr;
  return queued_.emplace_back(std::make_shared<Job>());
}

int PoolGate::Lock(pthread_mutex_t* mutex) {
  if (mutex == pool_mutex_ && job_of_this_thread != nullptr) {
    sem_post(&std::exchange(job_of_this_thread, nullptr)->reported_);
  }
  return TICKWISE_REAL(pthread_mutex_lock)(mutex);
}

int PoolGate::Unlock(pthread_mutex_t* mutex) {
  const bool took_job = mutex == pool_mutex_ && !queued_.empty();
  if (took_job) {
    job_of_this_thread = queued_.front().get();
    queued_.pop_front();
  }
  const int result = TICKWISE_REAL(pthread_mutex_unlock)(mutex);
  if (took_job) Wait(job_of_this_thread->released_);
  return result;
}

}  // namespace tickwise::preload
