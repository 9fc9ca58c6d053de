{
  global:
    clock_getres; clock_gettime; connect; epoll_pwait; epoll_wait; getenv; gettimeofday;
    pthread_join; pthread_mutex_lock; pthread_mutex_unlock; syscall; write; writev;
  local: *;
};
