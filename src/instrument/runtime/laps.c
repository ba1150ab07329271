/* Chooses among the versions of a site, and times them. A lap is a fixed number of entries. ACCLIMATE_LAPS
   has a word for each site: the entries of a lap, a colon, and a letter for the version of each of its first
   laps. The times are kept in a mapped file, so that they outlast a crash and go on in a case's next process.
 */
#ifndef ACCLIMATE_PRELUDE
#include "prelude.h"
#endif

#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { most_sites = 256, most_laps = 128 };

/* Times are in nanoseconds. instrument/versions.cpp reads this. */
struct lap_file {
  uint64_t origin;
  uint64_t open_site; /* Plus one. */
  uint64_t opened_at;
  struct {
    uint64_t entries;
    uint64_t laps[most_laps];
  } sites[most_sites];
};

/* Weak, because a static program may get this file once with each of its libraries. */
__attribute__((weak)) struct {
  struct lap_file* file;
  int busy;
  unsigned unfinished; /* Sites with laps still to run. */
  struct {
    uint64_t stride;
    uint64_t laps;
    const char* versions;
  } sites[most_sites];
} acclimate_race;

static uint64_t nanoseconds(void) {
  struct timespec now = {0, 0};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return ((uint64_t)now.tv_sec * 1000000000U) + (uint64_t)now.tv_nsec;
}

__attribute__((constructor)) static void start_laps(void) {
  char* text = getenv("ACCLIMATE_LAPS");
  if (text == NULL || acclimate_race.file != NULL)
    return;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/laps", getenv("ACCLIMATE_PROBES"));
  const int descriptor = open(path, O_RDWR | O_CREAT, 0600);
  if (descriptor < 0)
    return;
  struct lap_file* file = ftruncate(descriptor, sizeof *file) != 0
                              ? MAP_FAILED
                              : mmap(NULL, sizeof *file, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  close(descriptor);
  if (file == MAP_FAILED)
    return;
  if (file->origin == 0)
    file->origin = nanoseconds();
  for (unsigned site = 0; site < most_sites && strchr(text, ':') != NULL; ++site) {
    const uint64_t stride = strtoull(text, &text, 10);
    const uint64_t laps = strcspn(++text, " ");
    acclimate_race.sites[site].stride = stride;
    acclimate_race.sites[site].laps = laps;
    acclimate_race.sites[site].versions = text;
    acclimate_race.unfinished += file->sites[site].entries < laps * stride;
    text += laps;
  }
  acclimate_race.file = file;
}

/* A site that is entered inside another, by whichever thread, is part of that one's time. */
__attribute__((weak)) int acclimate_enter_site(unsigned site) {
  struct lap_file* file = acclimate_race.file;
  if (file == NULL || __atomic_load_n(&acclimate_race.busy, __ATOMIC_RELAXED) ||
      __atomic_exchange_n(&acclimate_race.busy, 1, __ATOMIC_ACQUIRE))
    return -1;
  const uint64_t lap = file->sites[site].entries / acclimate_race.sites[site].stride;
  file->open_site = site + 1;
  file->opened_at = nanoseconds();
  return lap < acclimate_race.sites[site].laps ? acclimate_race.sites[site].versions[lap] - 'a' : 0;
}

__attribute__((weak)) void acclimate_leave_site(const int* version) {
  struct lap_file* file = acclimate_race.file;
  if (*version < 0 || file->open_site == 0)
    return;
  const uint64_t site = file->open_site - 1;
  const uint64_t stride = acclimate_race.sites[site].stride;
  const uint64_t lap = file->sites[site].entries / stride;
  if (lap < most_laps)
    file->sites[site].laps[lap] += nanoseconds() - file->opened_at;
  file->open_site = 0;
  /* The rest of the run would teach nothing. */
  if (++file->sites[site].entries == acclimate_race.sites[site].laps * stride &&
      --acclimate_race.unfinished == 0)
    _exit(0);
  __atomic_store_n(&acclimate_race.busy, 0, __ATOMIC_RELEASE);
}
