#include "engine/js/node/script_subject.h"

#include <optional>
#include <string_view>
#include <utility>

#include "base/status_macros.h"
#include "engine/js/node/node_guest.h"
#include "engine/js/quickjs/realm.h"
#include "engine/js/quickjs/script_stack.h"
#include "engine/js/source/sources.h"
#include "engine/node/node_loop.h"

namespace tickwise::engine {
namespace {

class NodeScriptSubject final : public Subject {
 public:
  NodeScriptSubject(Sources sources, const NodeProfile& profile)
      : sources_(std::move(sources)), profile_(profile) {}

  RunResult Run(World& world, Observer& observer, const RunLimits& limits) override {
    RunResult result;
    RunOnScriptStack(world, [&] {
      const Realm::Lease realm =
          Realm::Borrow(NodeGuest::kPlatform, ListedProfileOf(profile_.name));
      NodeLoop loop(profile_, world, observer, limits);
      NodeGuest guest(*realm, sources_, loop);
      guest.test_log().mocha_timeout = mocha_timeout_;
      result = guest.RunToEnd();
    });
    return result;
  }

  bool UseMocha(Millis timeout) override {
    mocha_timeout_ = timeout;
    return true;
  }

  SourceLocation Locate(Site site) const override { return sources_.Locate(site); }
  std::string_view profile_name() const override { return profile_.name; }
  uint32_t Fingerprint() const override { return sources_.Fingerprint(); }

 private:
  Sources sources_;
  const NodeProfile& profile_;
  std::optional<Millis> mocha_timeout_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Subject>> MakeScriptSubject(Script script,
                                                           const NodeProfile& profile) {
  ASSIGN_OR_RETURN(Sources sources, Sources::Make(std::move(script)));
  return std::make_unique<NodeScriptSubject>(std::move(sources), profile);
}

}  // namespace tickwise::engine
