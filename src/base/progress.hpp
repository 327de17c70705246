#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace doxa {

// Tells the user, on standard error, of a choice made for them. Silent until a front end asks.
void note(std::string_view message);
void show_notes(bool show);

// One line with a rate and an ETA, redrawn in place. Drawn only on a terminal, with notes on.
class Progress {
 public:
  enum class Unit : std::uint8_t { rows, bytes };

  explicit Progress(std::string activity, Unit unit = Unit::rows);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // `fraction` is the part of the job that is done, where that can be known.
  void update(std::size_t done, std::optional<double> fraction);

 private:
  using Clock = std::chrono::steady_clock;

  std::string activity_;
  Unit unit_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace doxa
