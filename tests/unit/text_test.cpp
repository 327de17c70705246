#include "base/hash.hpp"
#include "base/random.hpp"
#include "base/strings.hpp"
#include "support.hpp"
#include "text/language.hpp"
#include "text/tokeniser.hpp"

namespace doxa {
namespace {

std::string tokens_of(std::string_view text, Cleaning cleaning = {}) {
  Tokeniser tokeniser(cleaning);
  std::vector<std::string> tokens;
  for (const Token& token : tokeniser.tokenise(text)) tokens.emplace_back(token.text);
  return join(tokens, " ");
}

TEST(Tokeniser, SplitsSocialText) {
  EXPECT_EQ(tokens_of("@Bob_1 I DON'T like it!!! #Fail https://t.co/x?a=1"),
            "@user i dont like it !! fail http");
  EXPECT_EQ(tokens_of("great,thanks...soooo good :-))) <3 www.example.org/a"),
            "great , thanks .. soo good :) <3 http");
  EXPECT_EQ(tokens_of("at 10:30 (note:pay 1000) f**k"), "at 10 : 30 note : pay 1000 f*k");
  EXPECT_EQ(tokens_of("😀great👍🏽👍❤️"), "😀 great 👍 👍 ❤");
  EXPECT_EQ(tokens_of("@Bob hi!", {.punctuation = false, .names = true}), "@bob hi");
}

TEST(Tokeniser, GivesTypographicFormsTheTokensOfPlainOnes) {
  for (const auto& [typed, plain] : std::vector<std::pair<std::string, std::string>>{
           {"I don’t like it", "I don't like it"},
           {"I don&#39;t &amp;lt;3 it", "I don't <3 it"},
           {R"(don\u2019t \ud83d\ude00)", "don't 😀"},
           {"cafe\u0301", "CAFÉ"},
           {"ｇｏｏｄ 𝐠𝐨𝐨𝐝 ﬁne", "good good fine"},
           {"good<br /><br />bad <a href=\"x\">link</a>", "good bad link"},
           {"well…\u00A0ok", "well... ok"},
           {"Best™ soft\u00ADware", "best software"}}) {
    EXPECT_EQ(tokens_of(typed), tokens_of(plain)) << typed;
  }
  EXPECT_EQ(tokens_of("<sigh> a <b and c> d"), "sigh a b and c d");
}

TEST(Tokeniser, KeepsOtherScriptsWhole) {
  EXPECT_EQ(tokens_of("हा चित्रपट खूप छान आहे। नक्की"), "हा चित्रपट खूप छान आहे . नक्की");
  EXPECT_EQ(tokens_of("ОЧЕНЬ хорошо"), "очень хорошо");
  EXPECT_EQ(tokens_of("iphone很好"), "iphone 很 好");
}

TEST(Tokeniser, GivesValidTokensForAnyBytes) {
  const auto pieces = split(
      "a|bb|Z| "
      "|'|*|:|-|)|(|<|3|/|&|amp;|#|@|\\|u00e9|http|www|.|é|\u0301|😀|क|ि|好|\xFF|\xE2|\n|<br>|^|_",
      '|');
  Random random(7);
  Tokeniser tokeniser;
  for (int round = 0; round < 50000; ++round) {
    std::string text;
    for (std::size_t count = random.below(40); count > 0; --count)
      text += pieces[random.below(pieces.size())];
    for (const Token& token : tokeniser.tokenise(text)) {
      ASSERT_TRUE(!token.text.empty() && is_utf8(token.text)) << text;
      ASSERT_EQ(token.hash, hash_word(token.text)) << text;
    }
  }
}

TEST(Language, FlagsOtherLanguagesButNotNamesOrFaces) {
  EnglishDetector detector;
  for (const char* text : {"हा चित्रपट खूप छान आहे", "Die Lieferung war leider viel zu spät",
                           "muy buen servicio", "好", "@user मस्त movie https://example.org"}) {
    EXPECT_FALSE(detector.is_english(text)) << text;
  }
  for (const char* text : {"Angela Merkel", "👍", "NA", "whatever ¯\\_(ツ)_/¯", "where r u", "lol",
                           "UA6002 ORD to DEN"}) {
    EXPECT_TRUE(detector.is_english(text)) << text;
  }
}

}  // namespace
}  // namespace doxa
