#include "text/subword/bert_text.hpp"

#include <unicode/normalizer2.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "base/strings.hpp"
#include "text/subword/unicode_age.hpp"
#include "text/utf8.hpp"

namespace doxa {
namespace {

constexpr unsigned category_version = 8;
constexpr unsigned decomposition_version = 9;

// As Unicode 8 had it. These few have since moved into or out of a category that matters here.
std::uint32_t category_of(UChar32 character) {
  switch (character) {
    case 0x166D:
    case 0x111C9:
      return U_GC_PO_MASK;
    case 0x1734:
    case 0x1171E:
      return U_GC_MN_MASK;
    case 0x1885:
    case 0x1886:
      return U_GC_LO_MASK;
    case 0xA9BD:
      return U_GC_MC_MASK;
    default:
      return U_GET_GC_MASK(character);
  }
}

bool has_category(UChar32 character, std::uint32_t categories) {
  return (category_of(character) & categories) != 0 && is_in_unicode(category_version, character);
}

bool is_dropped(UChar32 character) {
  return character == 0xFFFD || has_category(character, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
}

// 0x2B920 is the reference's slip for 0x2B820.
bool is_ideograph(UChar32 character) {
  const auto within = [&](UChar32 low, UChar32 high) {
    return character >= low && character <= high;
  };
  return within(0x3400, 0x4DBF) || within(0x4E00, 0x9FFF) || within(0xF900, 0xFAFF) ||
         within(0x20000, 0x2A6DF) || within(0x2A700, 0x2B81F) || within(0x2B920, 0x2CEAF) ||
         within(0x2F800, 0x2FA1F);
}

const icu::Normalizer2& decomposer() {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::Normalizer2* const instance = icu::Normalizer2::getNFDInstance(status);
  if (instance == nullptr) throw std::runtime_error("ICU has no data for Unicode normalisation");
  return *instance;
}

// Decomposes a character at a time, since ICU takes quadratic time to order a long run of marks.
class Cleaner {
 public:
  Cleaner(const BertCleaning& cleaning, std::string& out) : cleaning_(cleaning), out_(out) {}

  void add_ascii(char c) {
    const bool blank = c == '\t' || c == '\n' || c == '\r';
    if (!blank && (c < ' ' || c == '\x7F')) return;
    write_marks();
    const char cased = cleaning_.lowercase ? to_lower(c) : c;
    out_ += blank ? ' ' : cased;
  }

  void add(UChar32 character) {
    if (is_dropped(character)) return;
    const bool alone = cleaning_.split_chinese && is_ideograph(character);
    if (alone) add_ascii(' ');
    if (u_isUWhiteSpace(character) != 0) {
      add_ascii(' ');
    } else if (cleaning_.strip_accents.value_or(cleaning_.lowercase)) {
      add_without_accents(character);
    } else {
      write(character);
    }
    if (alone) add_ascii(' ');
  }

  void write_marks() {
    if (marks_.empty()) return;
    std::ranges::stable_sort(marks_, {}, u_getCombiningClass);
    for (const UChar32 mark : marks_) write(mark);
    marks_.clear();
  }

 private:
  void add_without_accents(UChar32 character) {
    icu::UnicodeString parts;
    if (!decomposer().getDecomposition(character, parts) ||
        !is_in_unicode(decomposition_version, character)) {
      add_decomposed(character);
      return;
    }
    for (std::int32_t i = 0; i < parts.length(); i = parts.moveIndex32(i, 1)) {
      add_decomposed(parts.char32At(i));
    }
  }

  void add_decomposed(UChar32 character) {
    const bool combines =
        u_getCombiningClass(character) != 0 && is_in_unicode(decomposition_version, character);
    if (!combines) write_marks();
    if (has_category(character, U_GC_MN_MASK)) return;
    if (combines) {
      marks_.push_back(character);
    } else {
      write(character);
    }
  }

  void write(UChar32 character) {
    if (cleaning_.lowercase) {
      append_lowercase(out_, character);
    } else {
      append_character(out_, character);
    }
  }

  const BertCleaning& cleaning_;
  std::string& out_;
  std::vector<UChar32> marks_;  // The rare ones that are not accents, waiting to be put in order.
};

}  // namespace

void clean_for_bert(std::string_view text, const BertCleaning& cleaning, std::string& out) {
  out.clear();
  Cleaner cleaner(cleaning, out);
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      cleaner.add_ascii(text[at++]);
    } else {
      cleaner.add(next_character(text, at));
    }
  }
  cleaner.write_marks();
}

bool is_bert_punctuation(UChar32 character) {
  if (character < 0x80) return character > ' ' && !is_alphanumeric(static_cast<char>(character));
  return has_category(character, U_GC_P_MASK);
}

}  // namespace doxa
