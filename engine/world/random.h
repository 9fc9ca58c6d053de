// Random numbers for seeded runs and Math.random (Vigna's SplitMix64), and the hash by which a
// search recognizes states. Users store seeds, so the numbers must never change: Abseil's
// generators and the standard's distributions do not promise that, and std::mt19937 is too large
// for an idle loop. Each world has its own generator, so no thread shares one.
#pragma once

#include <cstdint>

namespace tickwise::engine {

class SplitMix64 {
 public:
  explicit SplitMix64(uint64_t seed) : state_(seed) {}

  uint64_t Next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  int Below(int bound) { return static_cast<int>(Next() % static_cast<uint64_t>(bound)); }
  // In [0, 1).
  double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

// Folds a value into a running digest.
inline uint64_t Digest(uint64_t digest, uint64_t value) {
  return SplitMix64(SplitMix64(digest).Next() ^ value).Next();
}

}  // namespace tickwise::engine
