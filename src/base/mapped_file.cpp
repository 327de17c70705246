#include "base/mapped_file.hpp"

#include <sys/mman.h>

#include "base/files.hpp"

namespace doxa {

MappedFile::MappedFile(const std::string& path) {
  const RandomAccessFile file(path);
  if (file.size() == 0) return;
  start_ =
      mmap(nullptr, file.size(), PROT_READ, MAP_SHARED | MAP_POPULATE, file.descriptor().get(), 0);
  if (start_ == MAP_FAILED) throw_errno("cannot map " + path);
  size_ = file.size();
}

MappedFile::~MappedFile() {
  if (size_ != 0) munmap(start_, size_);
}

}  // namespace doxa
