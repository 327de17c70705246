#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <system_error>

#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

// Returns the size of a regular file, and 0 for any other kind.
std::size_t open_for_reading(const std::string& path, Descriptor& file) {
  const std::string name = display_name(path);
  struct stat status{};
  if (!file.reset(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) ||
      fstat(file.get(), &status) != 0) {
    throw InputError(
        {.file = name, .cause = "cannot be read: " + last_error(), .remedy = "check the path"});
  }
  if (S_ISDIR(status.st_mode)) {
    throw InputError({.file = name, .cause = "is a folder", .remedy = "name a file in it"});
  }
  return S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
}

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path)
      : name_(display_name(path)), size_(open_for_reading(path, file_)) {}

  std::size_t read(char* out, std::size_t size) override {
    std::size_t filled = 0;
    while (filled < size && !ended_) {
      const ssize_t got = ::read(file_.get(), out + filled, size - filled);
      if (got < 0 && errno != EINTR) throw_errno("cannot read " + name_);
      if (got > 0) filled += static_cast<std::size_t>(got);
      ended_ = got == 0;  // A terminal would wait for a second end of input.
    }
    position_ += filled;
    return filled;
  }

  [[nodiscard]] std::optional<double> fraction_read() const override {
    if (size_ == 0) return std::nullopt;
    return std::min(1.0, static_cast<double>(position_) / static_cast<double>(size_));
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::string name_;
  Descriptor file_;
  std::size_t size_;
  std::size_t position_ = 0;
  bool ended_ = false;
};

// Writes to a file with no name, so that even a kill leaves nothing, then renames it into place.
// Standard output, pipes and devices cannot be replaced and are written directly.
class FileSink final : public ByteSink {
 public:
  explicit FileSink(const std::string& path) : name_(path == "-" ? "standard output" : path) {
    struct stat earlier{};
    const bool exists = path != "-" && stat(path.c_str(), &earlier) == 0;
    if (path == "-") {
      file_.reset(dup(STDOUT_FILENO));
    } else if (exists && !S_ISREG(earlier.st_mode)) {
      file_.reset(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else if (!exists || access(path.c_str(), W_OK) == 0) {
      open_beside(path);
      if (exists && file_.get() >= 0) fchmod(file_.get(), earlier.st_mode & 0777U);
    }
    if (file_.get() < 0) {
      throw InputError({.file = name_,
                        .cause = "cannot be written: " + last_error(),
                        .remedy = "name a file in a folder that exists and that you may write to"});
    }
  }

  ~FileSink() override {
    if (temporary_exists_) unlink(temporary_.c_str());
  }
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;

  void write(std::string_view bytes) override {
    file_.write_all(bytes, name_);
    written_ += bytes.size();
    // Starts the disk on each stretch now, so that commit has little left to wait for.
    if (!target_.empty() && written_ - flushed_ >= flush_bytes) {
      sync_file_range(file_.get(), static_cast<off_t>(flushed_),
                      static_cast<off_t>(written_ - flushed_), SYNC_FILE_RANGE_WRITE);
      flushed_ = written_;
    }
  }

  void commit() override {
    if (target_.empty()) return;
    if (fdatasync(file_.get()) != 0) throw_errno("cannot write " + name_);
    if (!temporary_exists_ && linkat(AT_FDCWD, unnamed_path().c_str(), AT_FDCWD, temporary_.c_str(),
                                     AT_SYMLINK_FOLLOW) != 0) {
      throw_errno("cannot create " + name_);
    }
    temporary_exists_ = true;
    if (rename(temporary_.c_str(), target_.c_str()) != 0) throw_errno("cannot create " + name_);
    temporary_exists_ = false;
  }

 private:
  static constexpr std::size_t flush_bytes = std::size_t{2} << 20U;

  [[nodiscard]] std::string unnamed_path() const {
    return fmt::format("/proc/self/fd/{}", file_.get());
  }

  void open_beside(const std::string& path) {
    static std::atomic<int> serial{0};
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path), error);  // Writes through a symbolic link.
    if (error) target_ = fs::absolute(path);
    const fs::path folder = target_.parent_path();
    temporary_ = folder / fmt::format(".doxa-{}-{}.partial", getpid(), serial++);
    if (file_.reset(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)) &&
        access(unnamed_path().c_str(), F_OK) == 0) {
      return;
    }
    // Network file systems have no unnamed files.
    temporary_exists_ =
        file_.reset(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
  }

  std::string name_;
  Descriptor file_;
  fs::path target_;
  fs::path temporary_;
  bool temporary_exists_ = false;
  std::size_t written_ = 0;
  std::size_t flushed_ = 0;
};

}  // namespace

RandomAccessFile::RandomAccessFile(const std::string& path)
    : path_(path), size_(open_for_reading(path, file_)) {}

bool RandomAccessFile::read(std::size_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const ssize_t got = pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (got == 0) return false;
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) throw_errno("cannot read " + path_);
    offset += static_cast<std::size_t>(got);
    out = out.subspan(static_cast<std::size_t>(got));
  }
  return true;
}

std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

std::unique_ptr<ByteSource> open_input(const std::string& path) {
  return std::make_unique<FileSource>(path);
}

std::unique_ptr<ByteSink> open_output(const std::string& path) {
  return std::make_unique<FileSink>(path);
}

std::string read_all(ByteSource& source) {
  std::string bytes;
  for (std::size_t filled = 0; filled == bytes.size();) {
    bytes.resize(std::max<std::size_t>(1U << 16U, 2 * filled));
    filled += source.read(bytes.data() + filled, bytes.size() - filled);
    if (filled < bytes.size()) {
      bytes.resize(filled);
      break;
    }
  }
  return bytes;
}

std::string read_file(const std::string& path, std::size_t limit) {
  FileSource source(path);
  if (source.size() > limit) {
    throw InputError({.file = path,
                      .cause = fmt::format("is larger than the limit of {} MiB", limit >> 20U),
                      .remedy = "check that this is the file you meant"});
  }
  if (source.size() == 0) return read_all(source);
  std::string bytes(source.size(), '\0');
  bytes.resize(source.read(bytes.data(), bytes.size()));
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  FileSink sink(path);
  sink.write(bytes);
  sink.commit();
}

bool stays_inside_folder(std::string_view path) {
  const auto is_forbidden = [](char c) { return c == '\\' || (is_ascii(c) && c < ' '); };
  const auto is_name = [](std::string_view part) {
    return !part.empty() && part != "." && part != ".." && part.size() <= NAME_MAX;
  };
  return !path.empty() && std::ranges::none_of(path, is_forbidden) &&
         std::ranges::all_of(split(path, '/'), is_name);
}

void refuse_to_overwrite(const std::string& input, const std::string& output) {
  struct stat in{};
  struct stat out{};
  if ((input == "-" ? fstat(STDIN_FILENO, &in) : stat(input.c_str(), &in)) != 0) return;
  if ((output == "-" ? fstat(STDOUT_FILENO, &out) : stat(output.c_str(), &out)) != 0) return;
  if (S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino) {
    throw InputError({.file = display_name(input),
                      .cause = "is an input, and the output would replace it",
                      .remedy = "give -o another name"});
  }
}

}  // namespace doxa
