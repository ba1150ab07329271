#include "project/intake.h"

#include "support/error.h"
#include "support/process.h"

#include <fmt/format.h>

#include <algorithm>

namespace acclimate::project {

Texts Intake::edited(const std::vector<Edit>& edits) const {
  std::map<std::string, std::vector<Edit>> by_file;
  for (const Edit& edit : edits)
    by_file[edit.file].push_back(edit);
  Texts changed;
  for (const auto& [name, its_edits] : by_file) {
    const auto original = sources.find(name);
    if (original == sources.end())
      throw Failure(fmt::format("{} cannot be edited: the build generates it, or does not compile it", name));
    if (std::string text = apply_edits(original->second, its_edits); text != original->second)
      changed[name] = std::move(text);
  }
  return changed;
}

void Intake::write_tree(const fs::path& folder, const Texts& changed) const {
  make_folders(folder);
  for (const auto& [name, entry] : files)
    place_entry(entry, folder / name);
  for (const auto& [name, text] : sources)
    if (!files.contains(name))
      write_file(folder / name, text);
  for (const auto& [name, text] : changed)
    write_file(folder / name, text);
}

std::string compiler_errors(std::string_view output) {
  constexpr std::size_t shown = 20;
  const auto lines = split_lines(output);
  auto line = std::ranges::find_if(lines, [](std::string_view text) {
    return text.find("error: ") != std::string_view::npos &&
           text.find("ld returned") == std::string_view::npos &&
           text.find("linker command failed") == std::string_view::npos;
  });
  if (line == lines.end())
    return last_lines(output, shown);
  std::string text;
  for (std::size_t count = 0; line != lines.end() && count < shown; ++line, ++count)
    text += last_lines(line->substr(0, 400), 1) + '\n';
  return last_lines(text, shown);
}

std::string compiler_identity(const std::string& compiler) {
  const auto path = find_program(compiler);
  if (!path)
    return compiler;
  return fmt::format("{} {} {}", fs::canonical(*path).string(), fs::file_size(*path),
                     fs::last_write_time(*path).time_since_epoch().count());
}

std::string telling_name(const std::string& compiler) {
  const auto says = [](const fs::path& path, std::string_view part) {
    return path.filename().string().find(part) != std::string::npos;
  };
  const auto path = find_program(compiler);
  if (!path || says(compiler, "clang") || !says(fs::canonical(*path), "clang"))
    return compiler;
  const fs::path driver = fs::canonical(*path).replace_filename(says(compiler, "++") ? "clang++" : "clang");
  return fs::exists(driver) ? driver.string() : compiler;
}

} // namespace acclimate::project
