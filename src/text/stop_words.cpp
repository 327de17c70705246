#include "text/stop_words.hpp"

#include "base/hash.hpp"
#include "base/hash_table.hpp"
#include "base/strings.hpp"

namespace doxa {
namespace {

// Spelled as the tokeniser gives them, without apostrophes.
constexpr std::string_view words =
    "a about after all also am an and any are arent as at be because been before being both but by "
    "can cannot cant could couldnt did didnt do does doesnt doing dont each for from get gets got "
    "had "
    "has hasnt have havent having he her here heres hers hes him his how i id if im in into is "
    "isnt "
    "it its ive just me more most much my no nor not now of off on once only or other our ours out "
    "over own re rt same she shes should so some such than that thats the their theirs them then "
    "there theres these they theyre this those through to too u under until up ur us very via was "
    "wasnt we were werent weve what whats when where which while who whom why will with wont would "
    "wouldnt you youll your youre yours youve";

}  // namespace

bool is_stop_word(std::uint64_t hash) {
  static const auto table = [] {
    HashTable<bool> listed(512);
    for (const std::string_view word : split(words, ' ')) listed[hash_word(word)] = true;
    return listed;
  }();
  return table.get(hash);
}

}  // namespace doxa
