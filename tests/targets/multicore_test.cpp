#include "analysis/analyze.h"
#include "frontend/parse.h"
#include "support/files.h"
#include "support/process.h"
#include "targets/target.h"

#include <gmock/gmock.h>

#include <random>

namespace acclimate::targets {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// A program in a folder of its own, analysed, with real compilers to build its variants.
class Sample {
public:
  Sample(const std::string& name, const std::string& text, std::string compiler)
      : name_(name), compiler_(std::move(compiler)) {
    write_file(folder_.path() / name, text);
    fs::copy(fs::path(ACCLIMATE_LOOP_CASES) / "case.h", folder_.path());
    program_ = frontend::parse(folder_.path(), {{folder_.path(), folder_.path() / name, compiler_, {}}});
    findings_ = analysis::analyze(program_);
  }

  [[nodiscard]] std::vector<Gene> genes(const GeneOptions& options = {}) const {
    return target_.genes(program_, findings_, options);
  }

  /// Innermost loops take SIMD, and outer ones threads or not as `seed` falls.
  [[nodiscard]] Rewrite in_lanes(unsigned seed) const {
    std::mt19937 chance(seed);
    Genome genome;
    for (const Gene& gene : genes())
      genome.push_back(gene.values.size() > 2 ? 2 + (chance() % (gene.values.size() - 2))
                                              : chance() % 4 != 0);
    return target_.emit(program_, findings_, target_.plan(program_, findings_, genes(), genome));
  }

  /// Builds the variant as `built`, and runs `then`.
  [[nodiscard]] std::string output(const Rewrite& rewrite, const std::string& then = "./built") const {
    for (const SourceFile& file : program_.files) {
      std::vector<Edit> edits = rewrite.edits;
      std::erase_if(edits, [&](const Edit& edit) { return edit.file != file.path; });
      write_file(folder_.path() / file.path, apply_edits(file.text, edits));
    }
    std::string line =
        compiler_ + (rewrite.edits.empty() ? " -O1 " : " -O3 -march=native ") + name_ + " -o built";
    for (const std::vector<std::string>& flags : {rewrite.cflags, rewrite.libs})
      for (const std::string& flag : flags)
        line += " " + flag;
    const Outcome outcome = run_process(
        {.arguments = {"sh", "-c", line + " -lm && OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive " + then},
         .directory = folder_.path()});
    EXPECT_TRUE(outcome.ok()) << outcome.err;
    return outcome.out;
  }

private:
  const Target& target_ = *find_target("multicore");
  TempFolder folder_;
  std::string name_;
  std::string compiler_;
  Program program_;
  Findings findings_;
};

TEST(Multicore, SimdKeepsTheResultOfEveryLoopCase) {
  unsigned seed = 0;
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(ACCLIMATE_LOOP_CASES), {})) {
    if (path.extension() == ".h")
      continue;
    SCOPED_TRACE(path);
    const Sample sample(path.filename(), read_file(path), path.extension() == ".c" ? "gcc" : "g++");
    EXPECT_EQ(sample.output(sample.in_lanes(++seed)), sample.output({}));
  }
}

constexpr const char* waves = R"(#include <math.h>
#include <stdio.h>
/* Sums waves. */
float waves(int n) {
  float sum = 0;
  for (int i = 0; i < n; i++)
    sum += sinf(i * 0.01f) + cosf(i * 0.01f);
  return sum;
}
int main(int count, char **words) { printf("%.1f\n", waves(count * 1000)); return !words; }
)";

#if defined(__x86_64__) && defined(__GLIBC__)
TEST(Multicore, CallsVectorMathsWithoutFastMath) {
  for (const char* compiler : {"gcc", "clang-19"}) {
    const Sample sample("waves.c", waves, compiler);
    const Rewrite rewrite = sample.in_lanes(1);
    EXPECT_TRUE(rewrite.changes_rounding);
    EXPECT_THAT(rewrite.cflags, Not(Contains("-ffast-math")));
    EXPECT_EQ(sample.output(rewrite), sample.output({}));
    EXPECT_THAT(sample.output(rewrite, "nm -D built"),
                testing::AllOf(HasSubstr("v_sinf"), HasSubstr("v_cosf")));
  }
}
#endif

TEST(Multicore, OffersNoChangeOfRoundingWhenExact) {
  const Sample sample("waves.c", waves, "gcc");
  EXPECT_EQ(sample.genes().size(), 1U);
  EXPECT_TRUE(sample.genes({.exact = true}).empty());
}

} // namespace
} // namespace acclimate::targets
