#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

class Descriptor {
 public:
  Descriptor() = default;
  ~Descriptor() { reset(-1); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  // Returns whether the new descriptor is a valid one.
  bool reset(int number) {
    if (number_ >= 0) close(number_);
    number_ = number;
    return number >= 0;
  }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_ = -1;
};

class FileSource final : public ByteSource {
 public:
  explicit FileSource(const std::string& path) : name_(display_name(path)) {
    struct stat status{};
    if (!file_.reset(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) ||
        fstat(file_.get(), &status) != 0) {
      throw InputError(
          {.file = name_, .cause = "cannot be read: " + last_error(), .remedy = "check the path"});
    }
    if (S_ISDIR(status.st_mode)) {
      throw InputError({.file = name_, .cause = "is a folder", .remedy = "name a file in it"});
    }
    if (S_ISREG(status.st_mode)) size_ = static_cast<std::size_t>(status.st_size);
  }

  std::size_t read(char* out, std::size_t size) override {
    std::size_t filled = 0;
    while (filled < size && !ended_) {
      const ssize_t got = ::read(file_.get(), out + filled, size - filled);
      if (got < 0 && errno != EINTR) fail("cannot read " + name_);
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
  std::size_t size_ = 0;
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
    const std::size_t size = bytes.size();
    while (!bytes.empty()) {
      const ssize_t put = ::write(file_.get(), bytes.data(), bytes.size());
      if (put < 0 && errno != EINTR) fail("cannot write " + name_);
      if (put > 0) bytes.remove_prefix(static_cast<std::size_t>(put));
    }
    written_ += size;
    // Starts the disk on each stretch now, so that commit has little left to wait for.
    if (!target_.empty() && written_ - flushed_ >= flush_bytes) {
      sync_file_range(file_.get(), static_cast<off_t>(flushed_),
                      static_cast<off_t>(written_ - flushed_), SYNC_FILE_RANGE_WRITE);
      flushed_ = written_;
    }
  }

  void commit() override {
    if (target_.empty()) return;
    if (fdatasync(file_.get()) != 0) fail("cannot write " + name_);
    if (!temporary_exists_ && linkat(AT_FDCWD, unnamed_path().c_str(), AT_FDCWD, temporary_.c_str(),
                                     AT_SYMLINK_FOLLOW) != 0) {
      fail("cannot create " + name_);
    }
    temporary_exists_ = true;
    if (rename(temporary_.c_str(), target_.c_str()) != 0) fail("cannot create " + name_);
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
