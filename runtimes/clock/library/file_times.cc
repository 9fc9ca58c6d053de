// The fortified headers define open inline.
#undef _FORTIFY_SOURCE

#include "runtimes/clock/library/file_times.h"

#include <fcntl.h>

#include <cstdarg>

#include "runtimes/clock/library/membership.h"
#include "runtimes/preload/host.h"

namespace tickwise::shared_clock {
namespace {

// The place that has `time`, or else a free one. Null if those near its hash are all taken.
std::atomic<Nanos>* PlaceOfChosen(Nanos time) {
  auto& places = Clock().chosen_file_times;
  for (size_t step = 0; step < 32; ++step) {
    std::atomic<Nanos>& place = places[(time.count() + step) % places.size()];
    if (const Nanos held = place; held == time || held == Nanos(0)) return &place;
  }
  return nullptr;
}

void NoteChosen(const timespec* times) {
  if (!OnClock() || times == nullptr) return;
  for (const timespec& chosen : std::span(times, 2)) {
    const Nanos time = ToNanos(chosen);
    if (time < Clock().eras[0].since.load()) continue;
    if (std::atomic<Nanos>* const place = PlaceOfChosen(time)) *place = time;
  }
}

Nanos ToVirtual(Nanos stamp) {
  const std::span eras(Clock().eras.data(), Clock().era_count);
  const auto next =
      std::ranges::upper_bound(eras, stamp, {}, [](const Era& era) { return era.since.load(); });
  if (next == eras.begin() || stamp > RealTime(CLOCK_REALTIME)) return stamp;
  if (const auto* const place = PlaceOfChosen(stamp); place && place->load() == stamp) return stamp;
  if (next == eras.end()) Clock().era_has_files = true;
  // Stamps of one era stay distinct and in order. None is later than Date, and all round to it.
  const Era& era = next[-1];
  constexpr Nanos kRoom = kMillisecond * 49 / 100;
  return era.date.load() - kRoom + std::min((stamp - era.since.load()) / 1000, kRoom);
}

void NoteWriting() {
  if (membership.clock != nullptr) Clock().era_has_files = true;
}

template <typename Open>
int OpenNoting(Open real, const char* path, int flags, va_list rest) {
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  if ((flags & O_CREAT) != 0) NoteWriting();
  return real(path, flags, has_mode ? va_arg(rest, mode_t) : 0);
}

}  // namespace

void MakeTimesVirtual(struct statx& file) {
  for (statx_timestamp* stamp :
       {&file.stx_atime, &file.stx_btime, &file.stx_ctime, &file.stx_mtime}) {
    if (stamp->tv_sec <= 0) continue;
    const Nanos real = ToNanos({stamp->tv_sec, stamp->tv_nsec});
    const Nanos shown = ToVirtual(real);
    if (shown == real) continue;
    stamp->tv_sec = ToTimespec(shown).tv_sec;
    stamp->tv_nsec = ToTimespec(shown).tv_nsec;
  }
}

extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int fd = OpenNoting(TICKWISE_REAL(open), path, flags, rest);
  va_end(rest);
  return fd;
}

[[gnu::alias("open")]] int open64(const char* path, int flags, ...);

int mkdir(const char* path, mode_t mode) noexcept {
  NoteWriting();
  return TICKWISE_REAL(mkdir)(path, mode);
}

int utimensat(int folder, const char* path, const timespec times[2], int flags) noexcept {
  NoteChosen(times);
  return TICKWISE_REAL(utimensat)(folder, path, times, flags);
}

int futimens(int fd, const timespec times[2]) noexcept {
  NoteChosen(times);
  return TICKWISE_REAL(futimens)(fd, times);
}

}  // extern "C"

}  // namespace tickwise::shared_clock
