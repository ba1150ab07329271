/* Remembers which iteration touched each byte, to find dependences. One loop is traced at a time, on one
   thread. */
#define ACCLIMATE_SHADOW
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Weak, because a program may get this file once with each of its libraries. */
#define SHARED __attribute__((weak))

enum { most_loops = 256, most_spans = 256, page_bits = 12, table_bits = 18, address_bits = 48 };
enum { page_bytes = 1 << page_bits, coarsest = 3 };

/* A cell of memory's stamp is the time of the last iteration that wrote it, plus `written`, or else that of
   the first one that read it. Times are even. A stamp from before the loop's entry means nothing. */
typedef uint32_t Stamp;
enum { written = 1 };

/* Stamps below this, apart from 0, mark what a loop left in a possible scratch: see `leftover_of`. */
enum { first_time = 2 * most_loops * most_spans };

/* The address of a page's stamps, plus the logarithm of the size of its cells. */
typedef uintptr_t Page;

/* What was seen of a possible scratch: see ScratchUse in trace.h. */
enum { shared = 1, read_unwritten = 2, left_behind = 4, partly_written = 8, overlaps = 16, read_after = 32 };

struct Span {
  uintptr_t begin, end;
  int candidate; /* Negative for memory that threads have copies of in any case. */
  size_t written_in_entry, written_in_iteration;
  uintptr_t lowest, highest; /* Of the bytes written in this entry. */
};

struct Loop {
  int chosen, failed;
  unsigned long entries, finished, hidden, iterations, longest;
  unsigned char uses[most_spans];
};

struct Trace {
  Stamp entry, now;
  uintptr_t frame; /* The stack below this belongs to the iteration. */
  int loop, span_count, busy, open_loops, has_leftovers;
  struct Span spans[most_spans];
  struct Loop loops[most_loops];
  char *spare, *spare_end;
  Page* tables[1 << (address_bits - table_bits - page_bits)];
};

SHARED struct Trace acclimate_trace;
SHARED __thread struct Trace* acclimate_tracing __attribute__((tls_model("initial-exec")));
SHARED __thread int acclimate_owns_trace __attribute__((tls_model("initial-exec")));

/* At once, since the process may end without its destructors. */
static void report(const char* kind, int loop, long first, long second, long third) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/trace-%ld", getenv("ACCLIMATE_PROBES"), (long)getpid());
  char line[128];
  const int length = snprintf(line, sizeof line, "%s %d %ld %ld %ld\n", kind, loop, first, second, third);
  const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0 || write(file, line, (size_t)length) != length)
    abort();
  close(file);
}

/* Nothing more is learnt of a loop that has failed, nor from a run in which all have. */
static void fail(struct Trace* trace, const char* kind, Stamp earlier, const struct Span* span) {
  acclimate_tracing = NULL;
  if (trace->loops[trace->loop].failed)
    return;
  trace->loops[trace->loop].failed = 1;
  report(kind, trace->loop, (earlier - trace->entry) / 2, (trace->now - trace->entry) / 2,
         span ? span->candidate : -1);
  if (--trace->open_loops == 0)
    _exit(0);
}

static void note_use_by(struct Trace* trace, int loop, int candidate, int use) {
  if (candidate < 0 || (trace->loops[loop].uses[candidate] & use))
    return;
  trace->loops[loop].uses[candidate] |= (unsigned char)use;
  report("use", loop, candidate, use, 0);
}

static void note_use(struct Trace* trace, const struct Span* span, int use) {
  note_use_by(trace, trace->loop, span->candidate, use);
}

static Stamp leftover_of(int loop, int candidate) {
  return (Stamp)(2 * (loop * most_spans + candidate) + written);
}

static void note_if_leftover(struct Trace* trace, Stamp stamp) {
  if (stamp != 0 && stamp < first_time)
    note_use_by(trace, (int)stamp / 2 / most_spans, (int)stamp / 2 % most_spans, read_after);
}

static void* allocate(struct Trace* trace, size_t bytes) {
  const size_t chunk = (size_t)64 << 20;
  if ((size_t)(trace->spare_end - trace->spare) < bytes) {
    trace->spare = mmap(NULL, chunk, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trace->spare == MAP_FAILED)
      abort();
    trace->spare_end = trace->spare + chunk;
  }
  trace->spare += bytes;
  return trace->spare - bytes;
}

static inline Page** table_of(struct Trace* trace, uintptr_t address) {
  return &trace->tables[(address & (((uintptr_t)1 << address_bits) - 1)) >> (table_bits + page_bits)];
}

static inline size_t place_in_table(uintptr_t address) {
  return (address >> page_bits) & ((1 << table_bits) - 1);
}

static inline Stamp* stamp_of(Page page, uintptr_t address) {
  return (Stamp*)(page & ~(Page)3) + ((address & (page_bytes - 1)) >> (page & 3));
}

static inline Page known_page(struct Trace* trace, uintptr_t address) {
  const Page* table = *table_of(trace, address);
  return table ? table[place_in_table(address)] : 0;
}

/* The page of `begin`, with cells so small that the range is made of whole ones. */
static Page page_for(struct Trace* trace, uintptr_t begin, uintptr_t end) {
  Page** table = table_of(trace, begin);
  if (*table == NULL)
    *table = allocate(trace, sizeof(Page) << table_bits);
  Page* page = &(*table)[place_in_table(begin)];
  const unsigned grain = (unsigned)__builtin_ctzl(begin | end | 1U << coarsest);
  if (*page == 0 || (*page & 3) > grain) {
    Stamp* finer = allocate(trace, (page_bytes >> grain) * sizeof(Stamp));
    for (uintptr_t cell = 0; *page != 0 && cell < (uintptr_t)page_bytes >> grain; ++cell)
      finer[cell] = *stamp_of(*page, cell << grain);
    *page = (Page)finer + grain;
  }
  return *page;
}

static struct Span* span_at(struct Trace* trace, uintptr_t address) {
  for (int index = 0; index < trace->span_count; ++index)
    if (address >= trace->spans[index].begin && address < trace->spans[index].end)
      return &trace->spans[index];
  return NULL;
}

/* Whether an access tells nothing new. */
static inline int is_known(const struct Trace* trace, Stamp stamp, int writes) {
  return stamp == trace->now + written || (!writes && stamp >= trace->entry && !(stamp & written));
}

static void touch_cell(struct Trace* trace, Stamp* stamp, uintptr_t address, size_t bytes, int writes) {
  struct Span* span = span_at(trace, address);
  const int by_earlier = *stamp >= trace->entry && *stamp < trace->now;
  const int overwrites = by_earlier && (*stamp & written);
  if (!writes)
    note_if_leftover(trace, *stamp);
  if (span && span->candidate < 0) {
    writes = 1;
  } else if (by_earlier && !writes) {
    fail(trace, "flow", *stamp, span);
  } else if (by_earlier && !(span && overwrites)) {
    fail(trace, overwrites ? "output" : "anti", *stamp, span);
  } else if (span && writes) {
    span->lowest = address < span->lowest ? address : span->lowest;
    span->highest = address + bytes - 1 > span->highest ? address + bytes - 1 : span->highest;
    span->written_in_iteration += bytes;
    span->written_in_entry += overwrites ? 0 : bytes;
    if (overwrites)
      note_use(trace, span, shared);
  } else if (span) {
    note_use(trace, span, read_unwritten);
  }
  *stamp = trace->now + (writes ? written : 0);
}

static uintptr_t end_in_page(uintptr_t address, uintptr_t end) {
  const uintptr_t next = (address | (page_bytes - 1)) + 1;
  return next < end ? next : end;
}

__attribute__((noinline)) static void touch(struct Trace* trace, uintptr_t address, size_t bytes,
                                            int writes) {
  if (address < trace->frame && address >= (uintptr_t)__builtin_frame_address(0))
    return;
  for (const uintptr_t end = address + bytes; address < end && acclimate_tracing;) {
    const uintptr_t stop = end_in_page(address, end);
    const Page page = page_for(trace, address, stop);
    const size_t cell = (size_t)1 << (page & 3);
    for (Stamp* stamp = stamp_of(page, address); address < stop; address += cell, ++stamp)
      if (!is_known(trace, *stamp, writes))
        touch_cell(trace, stamp, address, cell, writes);
  }
}

/* Outside the loop, only leftovers matter. Any thread may be here, so this allocates nothing. */
__attribute__((noinline)) static void touch_outside(uintptr_t begin, size_t bytes, int writes) {
  for (uintptr_t address = begin, end = begin + bytes; address < end; address = end_in_page(address, end)) {
    const Page page = known_page(&acclimate_trace, address);
    const size_t size = (size_t)1 << (page & 3);
    for (uintptr_t cell = address & ~(size - 1); page != 0 && cell < end_in_page(address, end);
         cell += size) {
      if (!writes)
        note_if_leftover(&acclimate_trace, *stamp_of(page, cell));
      else if (cell >= begin && cell + size <= end)
        *stamp_of(page, cell) = 0;
    }
  }
}

/* Most accesses repeat an earlier one, and end here. */
__attribute__((always_inline)) static inline void touch_small(uintptr_t address, size_t bytes, int writes) {
  struct Trace* trace = acclimate_tracing;
  if (trace == NULL) {
    if (acclimate_trace.has_leftovers)
      touch_outside(address, bytes, writes);
    return;
  }
  const Page page = known_page(trace, address);
  const size_t cell = (size_t)1 << (page & 3);
  if (page != 0 && bytes <= 2 * cell && (address & (page_bytes - 1)) + bytes <= page_bytes &&
      ((address | bytes) & (cell - 1)) == 0) {
    const Stamp* stamp = stamp_of(page, address);
    if (is_known(trace, stamp[0], writes) && (bytes == cell || is_known(trace, stamp[1], writes)))
      return;
  }
  touch(trace, address, bytes, writes);
}

static void touch_range(const void* address, size_t bytes, int writes) {
  if (bytes > 0)
    touch_small((uintptr_t)address, bytes, writes);
}

/* An object's life has ended, so the next one in its place has nothing to do with it. */
static void forget(uintptr_t address, size_t bytes) {
  if (acclimate_tracing || acclimate_trace.has_leftovers)
    touch_outside(address, bytes, 1);
}

/* With private copies these values would be lost, so it matters who reads them. */
static void mark_leftovers(struct Trace* trace, const struct Span* span) {
  if (span->written_in_entry == 0 || (trace->loops[trace->loop].uses[span->candidate] & read_after))
    return;
  trace->has_leftovers = 1;
  for (uintptr_t address = span->lowest; address <= span->highest;) {
    const Page page = known_page(trace, address);
    Stamp* stamp = page ? stamp_of(page, address) : NULL;
    if (stamp && *stamp >= trace->entry && (*stamp & written))
      *stamp = leftover_of(trace->loop, span->candidate);
    address = page ? address + ((size_t)1 << (page & 3)) : end_in_page(address, UINTPTR_MAX);
  }
}
