#include "project/job.h"

#include "support/hash.h"

#include <algorithm>
#include <map>

namespace acclimate::project {
namespace {

/// Named lists of words. In a file, each word follows its name, and both end in a zero byte.
using Fields = std::map<std::string, Words>;

void write_fields(const fs::path& file, const Fields& fields) {
  std::string bytes;
  for (const auto& [name, words] : fields)
    for (const std::string& word : words)
      bytes.append(name).append(1, '\0').append(word).append(1, '\0');
  write_file(file, bytes);
}

Words read_words(const fs::path& file) {
  const std::string bytes = read_file(file);
  Words words;
  for (std::size_t start = 0; start < bytes.size(); start += words.back().size() + 1)
    words.emplace_back(bytes.c_str() + start);
  return words;
}

Fields read_fields(const fs::path& file) {
  const Words words = read_words(file);
  Fields fields;
  for (std::size_t at = 0; at + 1 < words.size(); at += 2)
    fields[words[at]].push_back(words[at + 1]);
  return fields;
}

Step read_step(const fs::path& file) {
  Fields fields = read_fields(file);
  const Words& head = fields["step"];
  Step step{.compiler = head.at(0),
            .directory = head.at(1),
            .output = head.at(2),
            .flags = fields["flags"],
            .source = head.at(3),
            .inputs = fields["inputs"],
            .cached = head.at(4) == "cached"};
  const Words& readings = fields["readings"];
  for (std::size_t at = 0; at + 2 < readings.size(); at += 3)
    step.readings.push_back({readings[at], readings[at + 1], readings[at + 2]});
  return step;
}

} // namespace

void write_job(const fs::path& folder, const Job& job) {
  make_folders(folder / "steps");
  write_fields(folder / "job", {{"job", {job.substitute_cc, job.substitute_cxx, job.cache}},
                                {"cflags", job.cflags},
                                {"libs", job.libs},
                                {"dropped", job.dropped}});
}

Job read_job(const fs::path& folder) {
  Fields fields = read_fields(folder / "job");
  const Words& head = fields["job"];
  return {fields["cflags"], fields["libs"], fields["dropped"], head.at(0), head.at(1), head.at(2)};
}

void record_step(const fs::path& folder, const Step& step) {
  Words readings;
  for (const Reading& reading : step.readings)
    append(readings, Words{reading.spelled, reading.real, reading.hash});
  const std::string name = Hasher()
                               .add(step.output.native())
                               .add(step.source.native())
                               .add_all(step.flags)
                               .add_all(step.inputs)
                               .digest();
  write_fields(
      folder / "steps" / name,
      {{"step", {step.compiler, step.directory, step.output, step.source, step.cached ? "cached" : ""}},
       {"flags", step.flags},
       {"inputs", step.inputs},
       {"readings", readings}});
}

std::vector<Step> read_steps(const fs::path& folder) {
  std::vector<Step> steps;
  for (const auto& entry : fs::directory_iterator(folder / "steps"))
    if (!entry.path().has_extension())
      steps.push_back(read_step(entry.path()));
  std::ranges::sort(steps, {},
                    [](const Step& step) { return std::tie(step.source, step.flags, step.output); });
  return steps;
}

Words read_programs_run(const fs::path& folder) {
  return fs::exists(folder / "ran") ? read_words(folder / "ran") : Words();
}

} // namespace acclimate::project
