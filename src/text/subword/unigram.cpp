#include "text/subword/unigram.hpp"

#include <algorithm>
#include <cstdint>

#include "base/strings.hpp"
#include "text/subword/file_errors.hpp"

namespace doxa {
namespace {

// How far an unknown character scores below the rarest piece.
constexpr double unknown_penalty = 10;

// The last piece of the best way to reach a position.
struct Step {
  double total = 0;
  std::uint32_t size = 0;  // 0 until the position is reached.
  TokenId id = no_token;
};

PieceTable index_pieces(std::span<const ScoredPiece> pieces, const std::string& file) {
  PieceTable table(file, 2 * pieces.size());
  for (std::size_t id = 0; id < pieces.size(); ++id) table.add_with_prefixes(pieces[id].text, id);
  return table;
}

}  // namespace

Unigram::Unigram(std::span<const ScoredPiece> pieces, const Settings& settings)
    : Segmenter(index_pieces(pieces, settings.file)),
      character_map_(settings.character_map, settings.file),
      scores_(pieces.size()),
      unknown_(checked_id(settings.unknown_id, settings.file)),
      marks_words_(settings.marks_words) {
  if (settings.unknown_id >= pieces.size()) {
    throw damaged_tokeniser(settings.file, "has no token for unknown characters");
  }
  std::ranges::transform(pieces, scores_.begin(), &ScoredPiece::score);
  unknown_score_ = std::ranges::min(scores_) - unknown_penalty;
}

std::string_view Unigram::normalise(std::string_view text, std::string& buffer) const {
  character_map_.apply(text, buffer);
  return buffer;
}

void Unigram::encode(std::string_view normalised, std::vector<TokenId>& ids) const {
  std::size_t start = 0;
  const auto end_word = [&](std::size_t end) {
    const std::string_view word = normalised.substr(start, end - start);
    if (!word.empty()) cache_.append(word, ids, [&] { encode_word(word, ids); });
  };
  for (std::size_t at = 0; at < normalised.size();) {
    const std::size_t here = at;
    const char c = normalised[at];
    const UChar32 character = next_character(normalised, at);
    if (is_ascii(c) ? is_space(c) : u_isUWhiteSpace(character) != 0) {
      end_word(here);
      start = at;
    } else if (!is_ascii(c) && normalised.substr(here).starts_with(word_mark)) {
      end_word(here);
      start = here;
    }
  }
  end_word(normalised.size());
}

void Unigram::encode_word(std::string_view word, std::vector<TokenId>& ids) const {
  thread_local std::string marked;
  if (marks_words_ && !word.starts_with(word_mark)) word = marked.assign(word_mark).append(word);
  append_best_pieces(word, ids);
}

// Viterbi's algorithm. Of equal totals the first found stays, as in the reference.
void Unigram::append_best_pieces(std::string_view text, std::vector<TokenId>& ids) const {
  thread_local std::vector<Step> steps;
  steps.assign(text.size() + 1, {});
  for (std::size_t at = 0, next = 0; at < text.size(); at = next) {
    next_character(text, next);
    const auto offer = [&](std::size_t size, TokenId id, double score) {
      const double total = steps[at].total + score;
      Step& best = steps[at + size];
      if (best.size == 0 || total > best.total)
        best = {total, static_cast<std::uint32_t>(size), id};
    };
    bool known = false;
    pieces().match(text.substr(at), [&](std::size_t size, TokenId id) {
      offer(size, id, scores_[id]);
      known = known || size == next - at;
    });
    if (!known) offer(next - at, unknown_, unknown_score_);
  }

  const auto first = std::ssize(ids);
  TokenId following = no_token;
  for (std::size_t at = text.size(); at > 0; at -= steps[at].size) {
    const TokenId id = steps[at].id;
    if (id != unknown_ || following != unknown_) ids.push_back(id);  // One for a run of unknowns.
    following = id;
  }
  std::reverse(ids.begin() + first, ids.end());
}

}  // namespace doxa
