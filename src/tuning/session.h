#pragma once

#include "model/verdict.h"
#include "trial/bench.h"
#include "tuning/result.h"
#include "tuning/status.h"

namespace acclimate::tuning {

/// What all the steps of one `tune` share. The budget starts with it.
class Session {
public:
  /// Takes the program in, which for a project means building it.
  Session(const project::Settings& user_settings, Observer observer);

  void begin(std::string step);
  void show_progress();

  /// Tells the user something in the summary, once.
  void note(const std::string& text);

  /// `file:line`.
  [[nodiscard]] std::string place_of(LoopId loop) const;

  const project::Settings& settings;
  Observer observer;
  Status status;
  trial::Budget budget;
  project::Project project;
  store::Trials store;
  trial::Bench bench;
  Program program;
  Findings findings;
  Result result;
};

/// The variant with the probes that instrumented edits call.
[[nodiscard]] trial::Variant with_probes(Rewrite rewrite);

} // namespace acclimate::tuning
