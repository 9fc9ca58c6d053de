{
  global:
    bind; clock_getres; clock_gettime; clock_nanosleep; connect; epoll_ctl; epoll_pwait; epoll_wait;
    execv; execve; execvp; execvpe; fork; futimens; gettimeofday; mkdir; nanosleep; open; open64;
    posix_spawn; posix_spawnp; pthread_cond_clockwait; pthread_cond_timedwait; pthread_create;
    pthread_mutex_unlock; readlink; sem_clockwait; sem_timedwait; sendmmsg; sendmsg; sleep; syscall;
    time; usleep; utimensat;
  local: *;
};
