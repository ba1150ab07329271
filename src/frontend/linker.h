#pragma once

#include "model/program.h"

#include <filesystem>
#include <map>
#include <tuple>

namespace acclimate::frontend {

/// Joins what the translation units contribute into one Program.
class Linker {
public:
  explicit Linker(const std::filesystem::path& root) : root_(std::filesystem::weakly_canonical(root)) {}

  Program program;

  /// no_id for a file outside the user's tree.
  FileId file(const std::filesystem::path& path, std::string_view text);
  /// The path as a message shows it: relative to the tree's root where it is under that.
  [[nodiscard]] std::string shorten(const std::filesystem::path& path) const;
  /// One variable for all units that declare this link name.
  VariableId external_variable(const std::string& link_name, const Variable& variable);
  void name_function(FunctionId function, const std::string& link_name);
  /// One loop for all that share a place. `spelling` tells apart the loops of one macro.
  LoopId loop(const Loop& loop, unsigned spelling);

  /// Points calls at the bodies in other units, and puts the loops in order.
  Program finish();

private:
  std::vector<FunctionId> resolve_functions() const;
  std::vector<LoopId> sort_loops();

  std::filesystem::path root_;
  std::map<std::filesystem::path, FileId> files_;
  std::map<std::string, VariableId> variables_;
  std::map<std::string, std::vector<FunctionId>> functions_;
  std::map<std::tuple<FileId, unsigned, unsigned>, LoopId> loops_;
};

} // namespace acclimate::frontend
