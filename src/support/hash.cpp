#include "support/hash.h"

#include "support/files.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <memory>

namespace acclimate {
namespace {

std::string digits(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace

std::string hash_text(std::string_view bytes) {
  return digits(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hash_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::string block(1U << 16U, '\0');
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0)
    XXH3_128bits_update(state.get(), block.data(), file.gcount());
  if (!file.eof())
    fail_on_file("read", path, errno);
  return digits(XXH3_128bits_digest(state.get()));
}

Hasher& Hasher::add(std::string_view field) {
  fields_.append(std::to_string(field.size())).append(":").append(field);
  return *this;
}

} // namespace acclimate
