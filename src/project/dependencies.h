#pragma once

#include "support/text.h"

namespace acclimate::project {

/// The files that the first rule of a compiler's dependency file (`-MD`) names after its colon.
[[nodiscard]] Words parse_dependencies(std::string_view rule);

} // namespace acclimate::project
