#pragma once

#include "analysis/dependence.h"

namespace acclimate::analysis {

/// Whether each iteration writes all that it reads of one object.
struct Coverage {
  /// A read that may see a value from before its iteration; null if each is proven to follow a write.
  const Access* early_read = nullptr;
  bool certain = false;        ///< That read was found, rather than not ruled out.
  bool reads_original = false; ///< Some reads come first, but no iteration writes what they read.
  /// The writes that may be an iteration's first to their bytes. Any other write lies within these.
  std::vector<Section> first_writes;
};

/// The sections have one base and are in order of execution. With `may_read_original`, a read need not follow
/// a write if the loop never changes what it reads. A proof may add to the conditions.
[[nodiscard]] Coverage find_coverage(const Context& context, Dependences& dependences,
                                     const std::vector<Section>& sections, bool may_read_original);

} // namespace acclimate::analysis
