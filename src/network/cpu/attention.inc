// Part of kernels.cpp: attention, in fp32.

// The product of one tile of rows with the first `columns` of a matrix in panels. Short texts
// have few columns, so the last panel is only as wide as it must be.
template <std::size_t Vectors = tile_vectors>
HWY_INLINE void multiply_narrow(Rows<const float> x, const float* panel, std::size_t depth,
                                std::size_t columns, Rows<float> out) {
  if constexpr (Vectors > 1) {
    if (columns <= (Vectors - 1) * lanes)
      return multiply_narrow<Vectors - 1>(x, panel, depth, columns, out);
  }
  multiply_tile<FloatProduct, Vectors>(x, panel, depth, out, reinterpret_cast<const char*>(panel),
                                       0);
}

// `panel_depth` is the room that each panel has, of which `depth` is used.
void multiply_panels(Rows<const float> x, const float* panels, std::size_t panel_depth,
                     std::size_t depth, std::size_t columns, Rows<float> out) {
  for (std::size_t column = 0; column < columns; column += panel_width) {
    multiply_narrow(x, panels + column * panel_depth, depth, columns - column,
                    {out.data + column, out.count, out.stride});
  }
}

HWY_INLINE Floats load_first(const float* from, std::size_t count) {
  return count >= lanes ? load(from) : LoadN(floats, from, count);
}

// Writes the columns of a square of up to `lanes` rows as rows of a panel.
HWY_INLINE void transpose(Rows<const float> from, std::size_t columns, float* panel) {
  Floats square[lanes];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < lanes; ++i)
    square[i] = load_first(from.row(std::min(i, from.count - 1)), columns);
#pragma GCC unroll 4
  for (std::size_t round = 1; round < lanes; round *= 2) {
    Floats shuffled[lanes];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < lanes / 2; ++i) {
      shuffled[2 * i] = InterleaveWholeLower(floats, square[i], square[i + lanes / 2]);
      shuffled[2 * i + 1] = InterleaveWholeUpper(floats, square[i], square[i + lanes / 2]);
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < lanes; ++i) square[i] = shuffled[i];
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < lanes; ++i) store(square[i], panel + i * panel_width);
}

// Replaces scores by their exponentials, and returns the sum. `scale` includes log2(e).
float exponentiate(float* scores, std::size_t count, float scale) {
  const std::size_t whole = (count - 1) / lanes * lanes;
  const auto last = FirstN(floats, count - whole);
  Floats highest = IfThenElse(last, load(scores + whole), splat(scores[0]));
  for (std::size_t i = 0; i < whole; i += lanes) highest = Max(highest, load(scores + i));
  const Floats offset = splat(-scale) * MaxOfLanes(floats, highest);
  Floats sum =
      IfThenElseZero(last, power_of_two(MulAdd(load(scores + whole), splat(scale), offset)));
  store(sum, scores + whole);
  for (std::size_t i = 0; i < whole; i += lanes) {
    const Floats weight = power_of_two(MulAdd(load(scores + i), splat(scale), offset));
    store(weight, scores + i);
    sum += weight;
  }
  return ReduceSum(floats, sum);
}

void attend(Rows<const float> queries, Rows<const float> keys, Rows<const float> values,
            std::size_t head_width, Rows<float> out) {
  const std::size_t length = keys.count;
  const std::size_t score_stride =
      padded(length) + column_step / 4;  // Rows 4 KB apart would evict each other.
  const std::size_t mix_stride = padded(head_width);
  thread_local Aligned<float> memory;
  float* const key_panels =
      at_least(memory, 2 * padded(length) * mix_stride + tile_rows * (score_stride + mix_stride));
  float* const value_panels = key_panels + padded(length) * mix_stride;
  const Rows<float> scores{value_panels + padded(length) * mix_stride, tile_rows, score_stride};
  const Rows<float> mixed{scores.row(tile_rows), tile_rows, mix_stride};

  for (std::size_t i = 0; i < head_width; i += lanes) {
    for (std::size_t key = 0; key < length; key += lanes) {
      transpose(
          {keys.row(key) + i, length - key, keys.stride}, head_width - i,
          key_panels + (key / panel_width * mix_stride + i) * panel_width + key % panel_width);
    }
    float* const panel = value_panels + i / panel_width * length * panel_width + i % panel_width;
    for (std::size_t key = 0; key < length; ++key)
      store(load_first(values.row(key) + i, head_width - i), panel + key * panel_width);
  }

  // The next head's columns, which the processor would not guess at.
  for (std::size_t key = 0; key < length; ++key) {
    for (std::size_t i = head_width; i < 2 * head_width; i += 16) {
      __builtin_prefetch(keys.row(key) + i, 0, 2);
      __builtin_prefetch(values.row(key) + i, 0, 2);
      __builtin_prefetch(queries.row(std::min(key, queries.count - 1)) + i, 0, 2);
    }
  }

  const float scale = log2_e / std::sqrt(static_cast<float>(head_width));
  for (std::size_t first = 0; first < queries.count; first += tile_rows) {
    const std::size_t rows = std::min(tile_rows, queries.count - first);
    multiply_panels(queries.part(first, rows), key_panels, mix_stride, head_width, length, scores);
    float sums[tile_rows];
    for (std::size_t row = 0; row < rows; ++row)
      sums[row] = exponentiate(scores.row(row), length, scale);
    multiply_panels({scores.data, rows, score_stride}, value_panels, length, length, head_width,
                    mixed);
    for (std::size_t row = 0; row < rows; ++row) {
      const Floats share = splat(1 / sums[row]);
      for (std::size_t i = 0; i < head_width; i += lanes)
        StoreN(load(mixed.row(row) + i) * share, floats, out.row(first + row) + i, head_width - i);
    }
  }
}
