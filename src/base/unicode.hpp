#pragma once

#include <string>
#include <string_view>

namespace doxa {

// Unicode's NFKC with case folding: one form for texts that a reader would take for the same.
// Invisible characters are dropped.
void fold_unicode(std::string_view text, std::string& out);

// The same without outer spaces, for telling whether two names are one.
std::string folded_name(std::string_view name);

}  // namespace doxa
