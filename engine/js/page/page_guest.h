// The Guest that runs a script in a page; lib/browser/boot.js is its JavaScript half. A page's
// subject makes one for each run, and uses it on that thread alone.
#pragma once

#include <quickjs/quickjs.h>

#include <optional>
#include <span>

#include "engine/browser/browser_loop.h"
#include "engine/js/page/page_subject.h"
#include "engine/js/script_guest.h"

namespace tickwise::engine {

class PageGuest final : public ScriptGuest {
 public:
  static const Realm::Platform kPlatform;

  // `realm` must be of kPlatform. All four must outlive the guest.
  PageGuest(Realm& realm, Sources& sources, std::span<const UserEvent> user_events,
            BrowserLoop& loop);

  RunResult RunToEnd();

  BrowserLoop& page() const { return page_; }

  std::optional<Callback> Listener(CallbackKind kind) override;
  void OnTimerIdle(CallbackId id) override { Release(id); }
  std::optional<Callback> NextRejectionEvent() override;

 private:
  JSValue Dispatch(const Event& event) override;
  void TrackRejection(JSValue promise, JSValue reason, bool handled) override;
  JSValue RunMain();
  // Holds the function that the hook gives, if it gives one.
  std::optional<Callback> CallbackFrom(const char* hook);

  std::span<const UserEvent> user_events_;
  BrowserLoop& page_;
};

}  // namespace tickwise::engine
