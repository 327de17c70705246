#include "text/subword/byte_pairs.hpp"

#include <algorithm>
#include <functional>

#include "base/strings.hpp"
#include "text/subword/file_errors.hpp"
#include "text/subword/gpt2_words.hpp"

namespace doxa {
namespace {

std::uint64_t pair_key(TokenId left, TokenId right) {
  return hash_pair(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right));
}

// A link in the list of a word's pieces, stored at the offset of the piece's first byte.
struct Symbol {
  TokenId id;  // no_token once merged into the symbol before.
  std::uint32_t previous;
  std::uint32_t next;
};

}  // namespace

BytePairs::BytePairs(PieceTable pieces, bool leading_space)
    : Segmenter(std::move(pieces)),
      merges_(this->pieces().id_limit()),
      leading_space_(leading_space) {
  // A vocabulary spells a byte as its Latin-1 character, or if that is invisible, from U+0100 on.
  UChar32 stand_in = 0x100;
  for (UChar32 byte = 0; byte < 256; ++byte) {
    const bool visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    std::string piece;
    append_character(piece, visible ? byte : stand_in++);
    byte_ids_[byte] = this->pieces().require(piece);
  }
}

void BytePairs::add_merge(std::string_view left, std::string_view right, const std::string& file) {
  const std::string both = std::string(left).append(right);
  const std::array ids{pieces().find(left), pieces().find(right), pieces().find(both)};
  if (std::ranges::min(ids) == no_token) {
    throw damaged_tokeniser(file, "merges " + quote(left) + " and " + quote(right) +
                                      ", but the vocabulary lacks one of them or the result");
  }
  merges_[pair_key(ids[0], ids[1])] = {next_rank_++, ids[2]};
}

void BytePairs::add_merge(std::string_view line, const std::string& file) {
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos) {
    throw damaged_tokeniser(file, "has the merge " + quote(line) + ", which is not two tokens");
  }
  add_merge(line.substr(0, space), line.substr(space + 1), file);
}

std::string_view BytePairs::normalise(std::string_view text, std::string& /*buffer*/) const {
  return text;
}

void BytePairs::encode(std::string_view normalised, std::vector<TokenId>& ids) const {
  thread_local std::string spaced;
  std::string_view rest = normalised;
  if (leading_space_ && !rest.starts_with(' ')) rest = spaced.assign(" ").append(rest);
  while (!rest.empty()) {
    const std::string_view word = first_gpt2_word(rest);
    cache_.append(word, ids, [&] { encode_word(word, ids); });
    rest.remove_prefix(word.size());
  }
}

// Candidates wait in a heap, by rank and then position, so a long word is never scanned again.
void BytePairs::encode_word(std::string_view word, std::vector<TokenId>& ids) const {
  thread_local std::vector<Symbol> symbols;
  thread_local std::vector<std::uint64_t> candidates;
  const auto size = static_cast<std::uint32_t>(word.size());
  const auto merge_at = [&](std::uint32_t at) -> const Merge* {
    const Symbol& left = symbols[at];
    return left.next == size ? nullptr : merges_.find(pair_key(left.id, symbols[left.next].id));
  };
  const auto propose = [&](std::uint32_t at) {
    if (const Merge* merge = merge_at(at)) {
      candidates.push_back(std::uint64_t{merge->rank} << 32U | at);
      std::ranges::push_heap(candidates, std::greater());
    }
  };

  symbols.clear();
  candidates.clear();
  for (std::uint32_t at = 0; at < size; ++at) {
    symbols.push_back({byte_ids_[static_cast<unsigned char>(word[at])], at - 1, at + 1});
  }
  for (std::uint32_t at = 0; at < size; ++at) propose(at);

  while (!candidates.empty()) {
    std::ranges::pop_heap(candidates, std::greater());
    const std::uint64_t candidate = candidates.back();
    candidates.pop_back();
    const auto at = static_cast<std::uint32_t>(candidate);
    const Merge* merge = merge_at(at);
    if (merge == nullptr || merge->rank != candidate >> 32U) continue;  // Overtaken by another.

    Symbol& left = symbols[at];
    Symbol& right = symbols[left.next];
    left.id = merge->result;
    left.next = right.next;
    right.id = no_token;
    if (left.next != size) symbols[left.next].previous = at;
    if (at != 0) propose(left.previous);
    propose(at);
  }
  for (std::uint32_t at = 0; at < size; at = symbols[at].next) ids.push_back(symbols[at].id);
}

}  // namespace doxa
