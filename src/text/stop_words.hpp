#pragma once

#include <cstdint>

namespace doxa {

// Whether a token, given by its hash, is an English function word that says nothing of a subject.
bool is_stop_word(std::uint64_t hash);

}  // namespace doxa
