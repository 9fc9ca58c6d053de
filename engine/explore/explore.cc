#include "engine/explore/explore.h"

#include "engine/explore/search.h"

namespace tickwise::engine {
namespace {

class EveryOrder final : public SearchGoal {
 public:
  explicit EveryOrder(const std::function<void(const Order&)>& on_order) : on_order_(on_order) {}

  bool AcceptsLine(size_t /*index*/, std::string_view /*line*/) override { return true; }
  bool AcceptsEnd(size_t /*line_count*/, int /*exit_code*/) override { return true; }
  bool OnOrder(const Order& order) override {
    on_order_(order);
    return true;
  }

 private:
  const std::function<void(const Order&)>& on_order_;
};

}  // namespace

absl::StatusOr<Exploration> Explore(Subject& subject, const SearchOptions& options,
                                    const std::function<void(const Order&)>& on_order) {
  EveryOrder goal(on_order);
  return Search(subject, options, goal);
}

}  // namespace tickwise::engine
