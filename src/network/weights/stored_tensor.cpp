#include "network/weights/stored_tensor.hpp"

#include <algorithm>
#include <utility>

namespace doxa {
namespace {

constexpr std::size_t max_window = 65536;  // Elements read at once from a strided tensor.
constexpr std::size_t cheap_gap = 1024;    // Reading this many costs about one system call.

}  // namespace

TensorLayout row_major(const WeightFile& file, std::vector<std::size_t> shape) {
  std::vector<std::size_t> strides(shape.size(), 1);
  for (std::size_t i = shape.size(); i-- > 1;) strides[i - 1] = file.product(strides[i], shape[i]);
  return {.shape = std::move(shape), .strides = std::move(strides)};
}

std::size_t element_count(const WeightFile& file, std::span<const std::size_t> shape) {
  std::size_t count = 1;
  for (const std::size_t size : shape) count = file.product(count, size);
  return count;
}

StoredTensor::StoredTensor(const WeightFile& file, Storage storage, TensorLayout layout)
    : file_(&file),
      storage_(storage),
      layout_(std::move(layout)),
      size_(element_count(file, layout_.shape)) {
  const auto& [start, shape, strides] = layout_;
  file.require_range(storage.offset, file.product(storage.size, storage.type->bytes));
  if (shape.size() != strides.size() || shape.size() > max_tensor_rank) {
    file.damaged("a tensor has an impossible number of dimensions");
  }
  if (size_ == 0) return;

  const std::vector<std::size_t> out_strides = row_major(file, shape).strides;
  std::size_t last = start;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    last = file.sum(last, file.product(shape[i] - 1, strides[i]));
    if (shape[i] > 1) strided_axes_.push_back({shape[i], strides[i], out_strides[i]});
  }
  if (last >= storage.size) file.damaged("a tensor reaches beyond its data");
  // With a stride of 0, a few bytes could otherwise have the caller allocate terabytes.
  if (is_floating_point() && size_ > file.size()) file.damaged("a tensor is larger than the file");
  if (std::ranges::all_of(strided_axes_, [](Axis axis) { return axis.stride == axis.out_stride; }))
    strided_axes_.clear();
}

void StoredTensor::read(std::size_t first, std::span<float> out) const {
  if (out.empty()) return;
  if (strided_axes_.empty()) {
    read_run(layout_.start + first, out);
  } else {
    read_range(strided_axes_, layout_.start, first, out);
  }
}

void StoredTensor::read_run(std::size_t start, std::span<float> out) const {
  storage_.type->read(*file_, storage_.offset + start * storage_.type->bytes, out);
}

// Cuts a row-major range into whole slices of the first axis, and a part of one at either end.
void StoredTensor::read_range(std::span<const Axis> axes, std::size_t start, std::size_t first,
                              std::span<float> out) const {
  const std::size_t slice = axes.front().out_stride;
  while (!out.empty()) {
    const std::size_t slice_start = start + first / slice * axes.front().stride;
    std::size_t taken = std::min(out.size(), slice - first % slice);
    if (taken < slice) {
      read_range(axes.subspan(1), slice_start, first % slice, out.first(taken));
    } else {
      std::vector<Axis> box(axes.begin(), axes.end());
      box.front().size = out.size() / slice;
      taken = box.front().size * slice;
      read_box(std::move(box), slice_start, out.data());
    }
    first += taken;
    out = out.subspan(taken);
  }
}

// Halves the box until it lies in a short stretch of the file that is not mostly gaps.
void StoredTensor::read_box(std::vector<Axis> axes, std::size_t start, float* out) const {
  std::size_t count = 1;
  std::size_t extent = 1;
  for (const Axis& axis : axes) {
    count *= axis.size;
    extent += (axis.size - 1) * axis.stride;
  }
  if (extent <= std::min(max_window, 8 * count + cheap_gap)) {
    std::vector<float> window(extent);
    read_run(start, window);
    copy_box(axes, window.data(), out);
    return;
  }
  Axis& widest = *std::ranges::max_element(
      axes, {}, [](Axis axis) { return axis.size > 1 ? axis.stride : 0; });
  const Axis whole = widest;
  const std::size_t half = whole.size / 2;
  widest.size = half;
  read_box(axes, start, out);
  widest.size = whole.size - half;
  read_box(std::move(axes), start + half * whole.stride, out + half * whole.out_stride);
}

void StoredTensor::copy_box(std::span<const Axis> axes, const float* in, float* out) {
  const auto [size, stride, out_stride] = axes.front();
  for (std::size_t i = 0; i < size; ++i) {
    if (axes.size() == 1) {
      out[i * out_stride] = in[i * stride];
    } else {
      copy_box(axes.subspan(1), in + i * stride, out + i * out_stride);
    }
  }
}

}  // namespace doxa
