// Preloaded into every program of a build. In a C or C++ compiler it starts the shim instead, which catches
// the compiler however the build names it: by PATH, by an absolute path, or through ccache or mpicc. It uses
// the C library alone, since it is loaded into programs that bring their own C++ library.

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <initializer_list>
#include <sys/auxv.h>
#include <unistd.h>

namespace {

/// Whether the file is named [TARGET-]DRIVER[-VERSION].
bool is_compiler(const char* path) {
  const char* name = std::strrchr(path, '/') + 1;
  std::size_t end = std::strlen(name);
  while (end > 0 && std::strchr("0123456789.-", name[end - 1]) != nullptr)
    --end;
  std::size_t start = end;
  while (start > 0 && name[start - 1] != '-')
    --start;
  for (const char* driver : {"gcc", "g++", "cc", "c++", "clang", "clang++"})
    if (std::strlen(driver) == end - start && std::strncmp(name + start, driver, end - start) == 0)
      return true;
  return false;
}

void note_run(const char* job, const char* program) {
  char path[PATH_MAX];
  std::snprintf(path, sizeof path, "%s/ran", job);
  const int file = ::open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file >= 0) {
    [[maybe_unused]] const ssize_t written = ::write(file, program, std::strlen(program) + 1);
    ::close(file);
  }
}

[[noreturn]] void start_shim(char* shim, int count, char** arguments) {
  auto** words = static_cast<char**>(std::calloc(count + 2, sizeof(char*)));
  words[0] = shim;
  // The path as it was called, not as it resolves: Clang chooses its language by that name.
  words[1] = reinterpret_cast<char*>(::getauxval(AT_EXECFN)); // NOLINT(performance-no-int-to-ptr)
  for (int index = 1; index < count; ++index)
    words[index + 1] = arguments[index];
  ::execv(shim, words);
  std::perror(shim);
  ::_exit(127);
}

[[gnu::constructor]] void intercept(int count, char** arguments) {
  const char* job = std::getenv("ACCLIMATE_JOB");
  const char* tree = std::getenv("ACCLIMATE_TREE");
  char* shim = std::getenv("ACCLIMATE_SHIM");
  char program[PATH_MAX] = {};
  if (job == nullptr || tree == nullptr || shim == nullptr ||
      ::readlink("/proc/self/exe", program, sizeof program - 1) <= 0)
    return;
  if (is_compiler(program))
    start_shim(shim, count, arguments);
  if (std::strncmp(program, tree, std::strlen(tree)) == 0)
    note_run(job, program);
}

} // namespace
