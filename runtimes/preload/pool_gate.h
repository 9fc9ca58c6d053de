// Holds each job of libuv's thread pool until the loop's thread lets it run. The preload's hooks on
// mutexes call it, on Node's main thread and on the pool's.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <deque>
#include <memory>

#include "runtimes/preload/host.h"

namespace tickwise::preload {

// Holds each job of libuv's thread pool until the loop's thread lets it run.
//
// The pool's one mutex shows all that is needed. The loop's thread takes it to submit a job; a
// worker releases it once it has taken the oldest job, and takes it again once it has reported
// that job. (Waiting on a condition passes no hook.)
class PoolGate {
 public:
  class Job {
   public:
    Job();

    // Returns when the job has run and the next poll will report it. Requires a thread for it.
    void RunToEnd();
    void Release();

   private:
    friend class PoolGate;

    sem_t released_;
    sem_t reported_;
  };

  // Starts the pool and learns its mutex. On the loop's thread, with the hooks below in place.
  void FindPool();

  // On the loop's thread. Returns the job, if this lock is the submission of one.
  std::shared_ptr<Job> AfterLoopThreadLock(pthread_mutex_t* mutex);

  // On any other thread, in place of the real calls.
  int Lock(pthread_mutex_t* mutex);
  int Unlock(pthread_mutex_t* mutex);

 private:
  // Guarded by the pool's mutex.
  std::deque<std::shared_ptr<Job>> queued_;
  std::atomic<pthread_mutex_t*> pool_mutex_ = nullptr;
  pthread_mutex_t* last_locked_ = nullptr;
  UvStorage private_loop_;
};

}  // namespace tickwise::preload
