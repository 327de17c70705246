#include "network/hub/hub_client.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "network/hub/hub_settings.hpp"

namespace doxa {
namespace {

// A redirect to storage describes the file in X-Linked headers; its own are about the redirect.
std::string hash_in(const HttpResponse& response) {
  std::string tag = response.header("x-linked-etag");
  if (tag.empty() && response.has_success_status()) tag = response.header("etag");
  if (tag.starts_with("W/")) tag.erase(0, 2);
  std::erase(tag, '"');
  return is_hash(tag, sha1_digits) || is_hash(tag, sha256_digits) ? tag : "";
}

std::optional<std::size_t> size_in(const HttpResponse& response) {
  std::string text = response.header("x-linked-size");
  if (text.empty() && response.has_success_status()) text = response.header("content-length");
  std::size_t size = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  if (error != std::errc() || *end != '\0') return std::nullopt;
  return size;
}

std::optional<HubFile::Status> status_in(const HttpResponse& response) {
  if (response.failure != HttpResponse::Failure::none) return std::nullopt;
  if (response.has_success_status() || !response.redirect.empty()) return HubFile::Status::present;
  const std::string code = response.header("x-error-code");
  if (response.status == 404 && code == "EntryNotFound") return HubFile::Status::absent;
  if ((response.status == 403 || response.status == 404) && code.empty() &&
      response.header("x-error-message").empty()) {
    return HubFile::Status::not_served;
  }
  return std::nullopt;
}

}  // namespace

HubClient::HubClient(HubName name)
    : name_(std::move(name)),
      endpoint_(hub_endpoint()),
      http_({.base_url = endpoint_, .token = hub_token(), .stall_timeout = hub_stall_timeout()}) {}

HttpRequest HubClient::request_for(const std::string& revision, const std::string& file) const {
  return {.url = fmt::format("{}/{}/resolve/{}/{}", endpoint_, name_.repository,
                             percent_encode(revision), percent_encode(file, "/")),
          .headers = {"Accept-Encoding: identity"}};
}

HubFile HubClient::describe(const std::string& revision, const std::string& file) {
  HttpRequest request = request_for(revision, file);
  request.method = HttpRequest::Method::head;
  // A renamed repository and the hub's own file cache are followed; the storage of large files,
  // which has other ETags and knows no commits, is not.
  request.should_follow = [&](const HttpResponse& hop) {
    return origin_of(hop.redirect) == origin_of(endpoint_) ? !hop.headers.contains("x-linked-size")
                                                           : !hop.headers.contains("x-repo-commit");
  };
  Retries retries;
  HttpResponse response = http_.send(request);
  while (retries.wait_to_retry(response)) response = http_.send(request);

  const std::optional<HubFile::Status> status = status_in(response);
  if (!status) refuse(file, response);
  std::string commit = response.header("x-repo-commit");
  if (is_hash(revision, sha1_digits)) {
    if (!commit.empty() && commit != revision) {
      refuse("the hub answered for another commit than the one asked for", "check HF_ENDPOINT");
    }
    commit = revision;
  } else if (status == HubFile::Status::not_served) {
    commit.clear();
  } else if (!is_hash(commit, sha1_digits)) {
    refuse(origin_of(endpoint_) + " does not say which commit it serves",
           "check HF_ENDPOINT and any proxy, or name a commit as NAME@COMMIT");
  }
  return {*status, file, std::move(commit), hash_in(response), size_in(response)};
}

HttpResponse HubClient::get(const HubFile& file, std::size_t first,
                            HttpRequest::BodyHandler on_body) {
  HttpRequest request = request_for(file.commit, file.name);
  if (first != 0) request.headers.push_back(fmt::format("Range: bytes={}-", first));
  request.on_body = std::move(on_body);
  return http_.send(std::move(request));
}

void HubClient::refuse(const std::string& file, const HttpResponse& response) const {
  const std::string origin = origin_of(endpoint_);
  const std::string code = response.header("x-error-code");
  if (response.failure != HttpResponse::Failure::none) {
    refuse(fmt::format("cannot fetch {} from {}: {}", quote(file), origin, response.failure_detail),
           "check the network and run again, or set HF_HUB_OFFLINE=1 to use only what is cached");
  }
  if (code == "GatedRepo") {
    refuse("is a gated model",
           fmt::format("accept its terms at {}/{} and set HF_TOKEN to a token of that account",
                       origin, name_.repository));
  }
  if (code == "RevisionNotFound") {
    refuse("has no branch, tag or commit " + quote(name_.revision), "check what follows the @");
  }
  if (response.status == 401 || response.status == 403 || response.status == 404) {
    refuse(fmt::format("is not a folder, and {} has no such model or keeps it private", origin),
           "check the name; for a private model, set HF_TOKEN to a valid token that may read it");
  }
  refuse(fmt::format("cannot fetch {}: {} answers HTTP {}", quote(file), origin, response.status),
         "try again later, or set HF_HUB_OFFLINE=1 to use only what is cached");
}

void HubClient::refuse(std::string cause, std::string remedy) const {
  throw InputError(
      {.file = name_.repository, .cause = std::move(cause), .remedy = std::move(remedy)});
}

}  // namespace doxa
