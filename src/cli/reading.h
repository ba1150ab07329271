#pragma once

#include "model/verdict.h"
#include "project/project.h"

namespace acclimate::cli {

/// A program that is parsed and analysed.
struct Reading {
  Program program;
  Findings findings;
  Words warnings; ///< Already printed on standard error.
};

[[nodiscard]] Reading read_program(const project::Project& project);

} // namespace acclimate::cli
