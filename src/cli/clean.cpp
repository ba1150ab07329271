#include "cli/commands.h"
#include "report/views.h"

#include <fmt/core.h>

namespace acclimate::cli {

void clean(bool json) {
  fmt::print("{}", report::clean_view(clean_home(), json));
}

} // namespace acclimate::cli
