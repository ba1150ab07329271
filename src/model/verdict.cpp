#include "model/verdict.h"

namespace acclimate {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
  case Verdict::Parallel: return "parallel";
  case Verdict::Guarded: return "guarded";
  case Verdict::Serial: return "serial";
  case Verdict::Unknown: break;
  }
  return "unknown";
}

} // namespace acclimate
