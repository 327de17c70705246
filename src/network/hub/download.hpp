#pragma once

#include <filesystem>

#include "network/hub/hub_client.hpp"

namespace doxa {

// `target` appears only once it is whole and verified. Until then the bytes are kept beside it,
// and a later run goes on from there. The caller must hold the blob's lock.
void download(HubClient& client, const HubFile& file, const std::filesystem::path& target);

}  // namespace doxa
