#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "base/http.hpp"
#include "network/hub/hub_name.hpp"

namespace doxa {

// What the hub says of a file.
struct HubFile {
  enum class Status : std::uint8_t {
    present,
    absent,      // The hub says that the commit has no such file.
    not_served,  // A bare 403 or 404, as mirrors give for a file and for a whole model alike.
  };

  Status status = Status::present;
  std::string name;
  std::string commit;               // Checked; empty only if the file is not served.
  std::string hash;                 // Its SHA-256 or git blob hash; empty if the ETag is neither.
  std::optional<std::size_t> size;  // A mirror need not say.
};

// Asks the hub about one repository, and turns its refusals into advice.
class HubClient {
 public:
  explicit HubClient(HubName name);

  HubFile describe(const std::string& revision, const std::string& file);
  // One attempt at the content from byte `first` on, which a server may answer with all of it.
  HttpResponse get(const HubFile& file, std::size_t first, HttpRequest::BodyHandler on_body);

  [[noreturn]] void refuse(const std::string& file, const HttpResponse& response) const;
  [[noreturn]] void refuse(std::string cause, std::string remedy) const;

 private:
  [[nodiscard]] HttpRequest request_for(const std::string& revision, const std::string& file) const;

  HubName name_;
  std::string endpoint_;
  HttpClient http_;
};

}  // namespace doxa
