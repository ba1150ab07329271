#include "targets/target.h"

#include "targets/multicore/multicore.h"

namespace acclimate::targets {

const Target* find_target(std::string_view name) {
  static const Multicore multicore;
  for (const Target* target : {static_cast<const Target*>(&multicore)})
    if (target->name() == name)
      return target;
  return nullptr;
}

} // namespace acclimate::targets
