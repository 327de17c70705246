#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace doxa {

inline constexpr std::size_t max_threads = 1024;

// 0 means every core that this process may use.
void set_thread_count(std::size_t count);
std::size_t thread_count();
// The threads that parallel_for would use if it were called here: 1 inside a task.
std::size_t free_threads();

// Runs task(0) .. task(count - 1) on the shared pool and rethrows the first exception.
// A call from inside a task runs on that task's thread, so nesting never oversubscribes.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

// Runs task(begin, end) over consecutive ranges of at most `grain` items.
template <typename Task>
void parallel_ranges(std::size_t count, std::size_t grain, Task task) {
  parallel_for((count + grain - 1) / grain,
               [&](std::size_t i) { task(i * grain, std::min(count, (i + 1) * grain)); });
}

}  // namespace doxa
