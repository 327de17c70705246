#pragma once

#include <unicode/uchar.h>

namespace doxa {

// The reference library's tables are of several ages, all older than ICU's. It takes a character
// that is newer than a table for an unassigned one, and the models were trained on the result.
inline bool is_in_unicode(unsigned major_version, UChar32 character) {
  UVersionInfo age{};
  u_charAge(character, age);
  return age[0] <= major_version;
}

}  // namespace doxa
