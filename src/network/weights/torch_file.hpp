#pragma once

#include "network/weights/stored_tensor.hpp"

// A state dict from torch.save: a pickle that describes the tensors, and the storages they view.
namespace doxa {

// The form written since PyTorch 1.6, with a zip entry for each part.
StoredTensors list_torch_zip(const WeightFile& file);
// The older form: five pickles, then the storages one after another.
StoredTensors list_torch_stream(const WeightFile& file);

}  // namespace doxa
