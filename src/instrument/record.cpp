#include "instrument/record.h"

#include "support/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace acclimate::instrument {
namespace {

/// The loop's range, with the blanks before it if the variant puts a directive there.
SourceRange range_with_edits(const Program& program, SourceRange range, const std::vector<Edit>& edits) {
  const SourceFile& file = program.files[range.file];
  const std::size_t earliest = file.text.find_last_not_of(" \t", range.begin - 1) + 1;
  for (const Edit& edit : edits)
    if (edit.file == file.path && edit.offset >= earliest && edit.offset < range.begin)
      range.begin = static_cast<std::uint32_t>(edit.offset);
  return range;
}

Wrap record_loop(const SourceRange& range, LoopId loop, const Footprint& footprint,
                 const std::vector<Reduction>& reductions) {
  const std::string record = fmt::format("acclimate_record_{}", loop);
  std::string conditions;
  for (const std::string& condition : footprint.conditions)
    conditions += fmt::format("({}) && ", condition);
  Wrap wrap{range, fmt::format("{{ int {} = {}acclimate_begin_record({}); ", record, conditions, loop), "\n"};
  for (std::size_t index = 0; index < reductions.size(); ++index) {
    const Reduction& reduction = reductions[index];
    wrap.before += fmt::format("double {}_{} = (double)({}); ", record, index, reduction.name);
    wrap.after += fmt::format("acclimate_record_scalar({0}, {0}_{1}, (double)({2}), {3}); ", record, index,
                              reduction.name, reduction.real_bytes);
  }
  for (const auto& [span, real_bytes] : footprint.arrays)
    wrap.before += fmt::format("if ({0}) acclimate_watch_array({0}, ({1}) + ({2}), ({1}) + ({3}), {4}); ",
                               record, span.pointer, span.begin, span.end, real_bytes);
  wrap.before += "\n";
  wrap.after += fmt::format("acclimate_end_record({}); }}\n", record);
  return wrap;
}

/// An array or a reduction: see runtime/probes.c.
struct Item {
  std::uint64_t real_bytes = 0;
  std::uint64_t bytes = 0;
  std::uint64_t hash = 0;
  std::vector<double> values;
  std::string changed;
};

std::vector<Item> read_items(const Outputs& probes, LoopId loop) {
  std::vector<Item> items;
  for (const auto& [name, file] : probes) {
    std::array<std::uint64_t, 4> header{};
    std::string_view rest = name.starts_with(fmt::format("record-{}-", loop)) ? file : std::string_view();
    while (rest.size() >= sizeof header) {
      std::memcpy(header.data(), rest.data(), sizeof header);
      rest.remove_prefix(sizeof header);
      const std::size_t count = std::min<std::size_t>(header[3], rest.size() / (sizeof(double) + 1));
      Item item{header[0], header[1], header[2], std::vector<double>(count),
                std::string(rest.substr(count * sizeof(double), count))};
      rest.copy(reinterpret_cast<char*>(item.values.data()), count * sizeof(double));
      rest.remove_prefix(count * (sizeof(double) + 1));
      items.push_back(std::move(item));
    }
  }
  return items;
}

double allowed_difference(const Item& item, const RecordTolerance& tolerance) {
  if (tolerance.exact || item.real_bytes == 0)
    return 0;
  double largest = 0;
  for (std::size_t index = 0; index < item.values.size(); ++index)
    if (item.changed[index] != 0 && std::isfinite(item.values[index]))
      largest = std::max(largest, std::abs(item.values[index]));
  // No noise is learnt for these arrays, and a sum of floats has only four or five good digits.
  const double least_rtol = item.real_bytes == sizeof(float) ? 1e-4 : 1e-12;
  return tolerance.atol + (std::max(tolerance.rtol, least_rtol) * largest);
}

/// A footprint may cover more than the loop writes, so what neither run changed may be uninitialised.
bool same_samples(const Item& original, const Item& variant, const Item* accurate,
                  const RecordTolerance& tolerance) {
  const double allowed = allowed_difference(original, tolerance);
  for (std::size_t index = 0; index < original.values.size(); ++index) {
    const double expected = original.values[index];
    const double found = variant.values[index];
    if ((original.changed[index] == 0 && variant.changed[index] == 0) || expected == found ||
        (std::isnan(expected) && std::isnan(found)) || std::abs(found - expected) <= allowed)
      continue;
    const double truth = accurate == nullptr ? expected : accurate->values[index];
    if (!std::isfinite(found) || !std::isfinite(truth) ||
        std::abs(found - truth) > std::max(allowed, std::abs(expected - truth)))
      return false;
  }
  return true;
}

bool same_shapes(const std::vector<Item>& first, const std::vector<Item>& second) {
  return std::ranges::equal(first, second, [](const Item& left, const Item& right) {
    return left.bytes == right.bytes && left.values.size() == right.values.size();
  });
}

} // namespace

Rewrite recorded(Rewrite variant, const Program& program, const Findings& findings,
                 const std::vector<LoopId>& loops, const Spans& spans) {
  std::vector<Wrap> wraps;
  for (const LoopId loop : loops) {
    const std::vector<LoopId> parts = span_of(spans, loop);
    if (!std::ranges::all_of(parts, [&](LoopId part) { return findings[part].footprint.has_value(); }))
      continue;
    SourceRange range = range_with_edits(program, program.loops[loop].range, variant.edits);
    range.end = std::max(range.end, program.loops[parts.back()].range.end);
    Footprint footprint;
    std::vector<Reduction> scalars;
    for (const LoopId part : parts) {
      append(footprint.conditions, findings[part].footprint->conditions);
      append(footprint.arrays, findings[part].footprint->arrays);
      for (const Reduction& reduction : findings[part].reductions)
        if (reduction.section.empty()) // An array of accumulators is in the footprint.
          scalars.push_back(reduction);
    }
    wraps.push_back(record_loop(range, loop, footprint, scalars));
  }
  // The samples of all loops are stored, so many loops get fewer each.
  constexpr std::size_t most_samples = std::size_t{1} << 18U;
  variant.environment["ACCLIMATE_RECORD"] =
      std::to_string(most_samples / std::clamp<std::size_t>(loops.size() / 2, 1, 64));
  return with_wraps(std::move(variant), program, std::move(wraps));
}

Agreement compare_records(LoopId loop, const Outputs& original, const Outputs& variant,
                          const RecordTolerance& tolerance, const Outputs& accurate) {
  const std::vector<Item> expected = read_items(original, loop);
  const std::vector<Item> found = read_items(variant, loop);
  const std::vector<Item> truths = read_items(accurate, loop);
  if (!same_shapes(expected, found))
    return Agreement::Different;
  const bool has_truths = same_shapes(expected, truths);
  bool wrote = false;
  bool doubtful = false;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const Item& item = expected[index];
    wrote = wrote || item.changed.find('\1') != std::string::npos;
    if (item.hash == found[index].hash ||
        same_samples(item, found[index], has_truths ? &truths[index] : nullptr, tolerance))
      continue;
    if (item.real_bytes != 0 || item.values.size() == 1)
      return Agreement::Different;
    doubtful = true;
  }
  return wrote && !doubtful ? Agreement::Same : Agreement::NoEvidence;
}

} // namespace acclimate::instrument
