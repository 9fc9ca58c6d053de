#include "engine/js/node/output_pipe.h"

#include "absl/strings/str_cat.h"

namespace tickwise::engine {
namespace {

constexpr int64_t kPageSize = 4096;
constexpr int64_t kPipePages = 16;

}  // namespace

// As Linux fills a pipe: what a write has beyond whole pages joins the last page if it fits there,
// and the rest takes new pages.
std::optional<int64_t> OutputPipe::Count(int64_t size) {
  bytes_ += size;
  ++writes_;
  if (pages_ > kPipePages) return std::nullopt;
  const int64_t joined = size % kPageSize <= room_in_page_ ? size % kPageSize : 0;
  const int64_t free_pages = kPipePages - pages_;
  const int64_t new_pages = (size - joined + kPageSize - 1) / kPageSize;
  pages_ += new_pages;
  room_in_page_ = new_pages == 0 ? room_in_page_ - joined : new_pages * kPageSize - (size - joined);
  if (new_pages <= free_pages) return std::nullopt;
  return joined + free_pages * kPageSize;
}

void OutputPipe::Doubt(World& world) const {
  if (bytes_ > kLeastPipeCapacity) {
    world.NoteGap(absl::StrCat("the script fills the pipe of ", name_,
                               ", so what it prints can depend on when that is read"));
  } else if (MayFillSocket(bytes_, writes_)) {
    world.NoteAssumption(absl::StrCat(name_, " is not a socket that is read late"));
  }
}

}  // namespace tickwise::engine
