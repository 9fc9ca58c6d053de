#include "engine/js/page/page_subject.h"

#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/browser/browser_loop.h"
#include "engine/browser/profile.h"
#include "engine/js/page/page_guest.h"
#include "engine/js/quickjs/realm.h"
#include "engine/js/quickjs/script_stack.h"
#include "engine/js/source/sources.h"

namespace tickwise::engine {
namespace {

class PageSubject final : public Subject {
 public:
  PageSubject(Sources sources, std::vector<UserEvent> user_events)
      : sources_(std::move(sources)), user_events_(std::move(user_events)) {}

  RunResult Run(World& world, Observer& observer, const RunLimits& limits) override {
    RunResult result;
    RunOnScriptStack(world, [&] {
      const Realm::Lease realm = Realm::Borrow(PageGuest::kPlatform, kBrowserProfile);
      BrowserLoop loop(world, observer, limits);
      result = PageGuest(*realm, sources_, user_events_, loop).RunToEnd();
    });
    return result;
  }

  SourceLocation Locate(Site site) const override { return sources_.Locate(site); }
  std::string_view profile_name() const override { return kBrowserProfile; }

  uint32_t Fingerprint() const override {
    absl::crc32c_t crc{sources_.Fingerprint()};
    for (const UserEvent& event : user_events_) {
      crc = absl::ExtendCrc32c(
          crc, absl::StrCat(event.target, "\n", event.type, "\n", event.time.count(), "\n"));
    }
    return static_cast<uint32_t>(crc);
  }

 private:
  Sources sources_;
  std::vector<UserEvent> user_events_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Subject>> MakePageSubject(Script script,
                                                         std::vector<UserEvent> user_events) {
  ASSIGN_OR_RETURN(Sources sources, Sources::Make(std::move(script)));
  return std::make_unique<PageSubject>(std::move(sources), std::move(user_events));
}

}  // namespace tickwise::engine
