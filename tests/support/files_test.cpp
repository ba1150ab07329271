#include "support/error.h"
#include "support/hash.h"
#include "support/home.h"

#include <gmock/gmock.h>

namespace acclimate {
namespace {

TEST(Files, WritingKeepsBytesAndPermissions) {
  const TempFolder folder;
  const fs::path file = folder.path() / "new folder/é.sh";
  write_file(file, "old");
  fs::permissions(file, fs::perms::owner_all);
  const std::string bytes = std::string(200'000, '\0') + "\r\n\xE9";
  write_file(file, bytes);
  EXPECT_EQ(read_file(file), bytes);
  EXPECT_EQ(hash_file(file), hash_text(bytes));
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

TEST(Files, NeitherWritingNorRemovingFollowsALink) {
  const TempFolder folder;
  write_file(folder.path() / "precious/file", "kept");
  make_folders(folder.path() / "copy");
  fs::create_symlink("../precious/file", folder.path() / "copy/file");
  fs::create_symlink("../precious", folder.path() / "copy/folder");
  write_file(folder.path() / "copy/file", "changed");
  remove_tree(folder.path() / "copy");
  EXPECT_FALSE(fs::exists(folder.path() / "copy"));
  EXPECT_EQ(read_file(folder.path() / "precious/file"), "kept");
}

TEST(Files, AFailureNamesTheFile) {
  EXPECT_THAT([] { std::ignore = read_file("/no/such"); },
              testing::ThrowsMessage<Failure>(testing::HasSubstr("cannot read /no/such")));
}

TEST(Files, WithinGoesByWholeNames) {
  EXPECT_TRUE(is_within("/a/b", "/a/b"));
  EXPECT_TRUE(is_within("/a/b/..c", "/a/b/"));
  EXPECT_FALSE(is_within("/a/bc", "/a/b"));
  EXPECT_FALSE(is_within("/a/b/../c", "/a/b"));
}

TEST(Home, CleaningSparesWhatIsInUse) {
  const TempFolder home;
  ::setenv("ACCLIMATE_HOME", home.path().c_str(), 1);
  write_file(cache_home() / "trials", "12345");
  write_file(home.path() / "notes", "the user's");
  {
    const ScratchFolder busy;
    write_file(home.path() / "scratch/acclimate-killed/left", "123");
    const Cleaned cleaned = clean_home();
    EXPECT_TRUE(cleaned.in_use);
    EXPECT_EQ(cleaned.bytes, 3);
    EXPECT_TRUE(fs::exists(busy.path()));
  }
  EXPECT_EQ(clean_home().bytes, 5);
  EXPECT_TRUE(fs::exists(home.path() / "notes"));
}

} // namespace
} // namespace acclimate
