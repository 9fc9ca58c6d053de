// The base of the worlds in which every time is a known number, so that comparing two decides
// nothing: VirtualWorld and ReplayWorld. A loop calls it on the thread that drives the loop.
#pragma once

#include "engine/world/world.h"

namespace tickwise::engine {

class ConcreteWorld : public World {
 public:
  // For reports, of a time that such a world gave.
  static constexpr Millis SinceStart(Time time) { return OffsetOf(time); }

 protected:
  static constexpr Time At(Millis since_start) { return MakeTime(0, since_start); }

 private:
  bool Decide(Time a, Time b) final { return OffsetOf(a) <= OffsetOf(b); }
};

}  // namespace tickwise::engine
