#include "base/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <iterator>
#include <string>

#include "base/file.h"
#include "base/scratch_folder.h"
#include "gtest/gtest.h"

namespace tickwise::base {
namespace {

class OutputFileTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(WriteFile(path_, "old").ok()); }

  const ScratchFolder folder_ = ScratchFolder::Create().value();
  const std::string path_ = folder_.path() / "report";
};

TEST_F(OutputFileTest, TheOldFileStaysUntilTheCommit) {
  OutputFile file(path_);
  file.Write(std::string(1 << 20, 'x'));
  EXPECT_EQ(*ReadFile(path_), "old");
  ASSERT_TRUE(file.Commit().ok());
  EXPECT_EQ(ReadFile(path_)->size(), size_t{1} << 20);
}

TEST_F(OutputFileTest, AnAbandonedFileLeavesNothingBehind) {
  OutputFile(path_).Write("new");
  EXPECT_EQ(*ReadFile(path_), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 1);
}

TEST_F(OutputFileTest, KeepsALinkAndThePermissions) {
  constexpr auto kPrivate =
      std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(path_, kPrivate);
  std::filesystem::create_symlink("report", folder_.path() / "link");
  ASSERT_TRUE(WriteFile(folder_.path() / "link", "new").ok());
  EXPECT_EQ(*ReadFile(path_), "new");
  EXPECT_EQ(std::filesystem::status(path_).permissions(), kPrivate);
}

TEST_F(OutputFileTest, WritesThroughADescriptor) {
  const int held = open(path_.c_str(), O_RDONLY);
  ASSERT_TRUE(WriteFile("/dev/fd/" + std::to_string(held), "new").ok());
  std::string seen(3, ' ');
  EXPECT_EQ(read(held, seen.data(), seen.size()), 3);
  EXPECT_EQ(seen, "new");
  close(held);
}

TEST_F(OutputFileTest, AFailureNamesTheFileAndTheCause) {
  EXPECT_EQ(WriteFile(path_ + "s/a", "").message(),
            "cannot write " + path_ + "s/a: No such file or directory");
  EXPECT_EQ(WriteFile("/dev/full", "x").message(),
            "cannot write /dev/full: No space left on device");
}

}  // namespace
}  // namespace tickwise::base
