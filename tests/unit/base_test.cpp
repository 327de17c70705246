#include <atomic>
#include <map>
#include <numeric>
#include <stdexcept>

#include "base/hash.hpp"
#include "base/hash_table.hpp"
#include "base/pipeline.hpp"
#include "base/random.hpp"
#include "base/strings.hpp"
#include "support.hpp"

namespace doxa {
namespace {

TEST(Parallel, RunsEveryTaskOnceEvenWhenNested) {
  const UsingThreads threads(4);
  std::vector<std::atomic<int>> runs(400);
  parallel_for(
      20, [&](std::size_t i) { parallel_for(20, [&](std::size_t j) { ++runs[20 * i + j]; }); });
  for (const auto& count : runs) EXPECT_EQ(count, 1);
}

TEST(Pipeline, KeepsOrderAndThrowsTheEarliestFailure) {
  const UsingThreads threads(6);
  for (int round = 0; round < 200; ++round) {
    int next = 0;
    std::vector<int> consumed;
    const auto run = [&] {
      run_pipeline<int>([&](int& item) { return (item = next++) < 100; },
                        [](int item) {
                          if (item >= 70) throw std::runtime_error(std::to_string(item));
                        },
                        [&](int item) { consumed.push_back(item); });
    };
    ASSERT_THAT(run, testing::ThrowsMessage<std::runtime_error>(testing::StrEq("70")));
    std::vector<int> expected(70);
    std::iota(expected.begin(), expected.end(), 0);
    ASSERT_EQ(consumed, expected);
  }
}

TEST(HashTable, AgreesWithAnOrderedMap) {
  Random random(1);
  HashTable<int> table;
  std::map<std::uint64_t, int> reference;
  for (int i = 0; i < 20000; ++i) {
    const std::uint64_t key = hash_word(std::to_string(random.below(5000)));
    ++table[key];
    ++reference[key];
  }
  EXPECT_EQ(table.size(), reference.size());
  for (const auto [key, count] : reference) EXPECT_EQ(table.get(key), count);
  EXPECT_EQ(table.find(hash_word("absent")), nullptr);
}

TEST(Hash, IgnoresWhatFollowsAWord) {
  const std::string text = "abcdefghijklmnopqrstuvwxyz0123456789 and its padding";
  for (std::size_t size = 0; size < 30; ++size) {
    EXPECT_EQ(hash_padded_word(text.data(), size), hash_word(text.substr(0, size)));
    EXPECT_NE(hash_word(text.substr(0, size)), hash_word(text.substr(0, size + 1)));
  }
}

TEST(Files, AnAbandonedOutputLeavesTheEarlierFileAndNothingElse) {
  const Scratch scratch;
  const std::string path = scratch.file("out.csv", "earlier");
  open_output(path)->write("half of the la");
  EXPECT_EQ(read_file(path, 100), "earlier");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
}

TEST(Strings, EditDistanceCountsASwapOnce) {
  EXPECT_EQ(edit_distance("postive", "positive"), 1);
  EXPECT_EQ(edit_distance("nuetral", "neutral"), 1);
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
}

}  // namespace
}  // namespace doxa
