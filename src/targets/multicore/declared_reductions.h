#pragma once

#include "model/verdict.h"
#include "transform/layout.h"

namespace acclimate::targets {

/// Whether OpenMP's own operation won't do, so that the patch has to declare one.
[[nodiscard]] bool is_declared(const Reduction& reduction);

/// The name for the reduction's clause.
[[nodiscard]] std::string operation_of(const Reduction& reduction);

/// For file scope. Several files of one unit may each have it.
[[nodiscard]] transform::Lines declaration_of(const std::string& operation);

} // namespace acclimate::targets
