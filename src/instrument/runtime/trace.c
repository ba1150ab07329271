/* What a traced program calls. It takes the place of the library of Clang's address sanitiser, which is told
   of every access to memory. The text of shadow.h is put before this. */
#ifndef ACCLIMATE_SHADOW
#include "shadow.h"
#endif

/* What the compiler calls. */

#define ACCESSES(size)                                                                                       \
  SHARED void __asan_load##size##_noabort(uintptr_t address) {                                               \
    touch_small(address, size, 0);                                                                           \
  }                                                                                                          \
  SHARED void __asan_store##size##_noabort(uintptr_t address) {                                              \
    touch_small(address, size, 1);                                                                           \
  }
/* clang-format off */
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16)

#define NOT_NEEDED(code)                                                                                     \
  SHARED void __asan_set_shadow_##code(uintptr_t shadow, size_t count) { (void)shadow, (void)count; }
NOT_NEEDED(00) NOT_NEEDED(01) NOT_NEEDED(02) NOT_NEEDED(03) NOT_NEEDED(04) NOT_NEEDED(05) NOT_NEEDED(06)
NOT_NEEDED(07) NOT_NEEDED(f1) NOT_NEEDED(f2) NOT_NEEDED(f3) NOT_NEEDED(f5)

/* A variable goes out of scope. The sanitiser counts in eights of bytes. */
SHARED void __asan_set_shadow_f8(uintptr_t shadow, size_t count) { forget(shadow * 8, count * 8); }
/* clang-format on */

SHARED void __asan_handle_no_return(void) {}

SHARED void __asan_loadN_noabort(const void* address, size_t bytes) {
  touch_range(address, bytes, 0);
}

SHARED void __asan_storeN_noabort(const void* address, size_t bytes) {
  touch_range(address, bytes, 1);
}

SHARED void* __asan_memmove(void* target, const void* source, size_t bytes) {
  touch_range(source, bytes, 0);
  touch_range(target, bytes, 1);
  return memmove(target, source, bytes);
}

SHARED void* __asan_memcpy(void* target, const void* source, size_t bytes) {
  return __asan_memmove(target, source, bytes);
}

SHARED void* __asan_memset(void* target, int value, size_t bytes) {
  touch_range(target, bytes, 1);
  return memset(target, value, bytes);
}

void __libc_free(void* block);

SHARED void free(void* block) {
  if (block && (acclimate_tracing || acclimate_trace.has_leftovers)) {
    const size_t bytes = malloc_usable_size(block);
    touch_range(block, bytes, 1);
    forget((uintptr_t)block, bytes);
  }
  __libc_free(block);
}

/* What the edits call. */

/* Gives 0 unless this entry is traced. The other three are then not called. */
SHARED int acclimate_trace_enter(int number) {
  struct Trace* trace = &acclimate_trace;
  struct Loop* loop = &trace->loops[number];
  if (!loop->chosen || loop->failed)
    return 0;
  __atomic_add_fetch(&loop->entries, 1, __ATOMIC_RELAXED);
  if (acclimate_owns_trace || __atomic_exchange_n(&trace->busy, 1, __ATOMIC_ACQUIRE)) {
    if (__atomic_fetch_add(&loop->hidden, 1, __ATOMIC_RELAXED) == 0)
      report("hidden", number, 0, 0, 0);
    return 0;
  }
  acclimate_owns_trace = 1;
  trace->loop = number;
  trace->entry = trace->now + 2;
  trace->frame = (uintptr_t)__builtin_frame_address(0) + 2 * sizeof(void*);
  trace->span_count = 0;
  return 1;
}

SHARED void acclimate_trace_span(int candidate, const volatile void* begin, const volatile void* end) {
  struct Trace* trace = &acclimate_trace;
  const struct Span span = {(uintptr_t)begin, (uintptr_t)end, candidate, 0, 0, UINTPTR_MAX, 0};
  for (const struct Span* other = trace->spans; other < trace->spans + trace->span_count; ++other)
    if (span.begin < other->end && other->begin < span.end) {
      note_use(trace, &span, overlaps);
      note_use(trace, other, overlaps);
    }
  trace->spans[trace->span_count++] = span;
}

SHARED void acclimate_trace_iterate(void) {
  struct Trace* trace = &acclimate_trace;
  if (trace->now > UINT32_MAX - 8)
    fail(trace, "long", trace->entry, NULL);
  if (trace->loops[trace->loop].failed)
    return;
  trace->now += 2;
  for (int index = 0; index < trace->span_count; ++index)
    trace->spans[index].written_in_iteration = 0;
  acclimate_tracing = trace;
}

SHARED void acclimate_trace_leave(void) {
  struct Trace* trace = &acclimate_trace;
  struct Loop* loop = &trace->loops[trace->loop];
  acclimate_tracing = NULL;
  const unsigned long iterations = (trace->now + 2 - trace->entry) / 2;
  for (const struct Span* span = trace->spans; span < trace->spans + trace->span_count; ++span) {
    if (span->written_in_iteration != span->written_in_entry)
      note_use(trace, span, left_behind);
    if (span->written_in_iteration != span->end - span->begin)
      note_use(trace, span, partly_written);
    mark_leftovers(trace, span);
  }
  ++loop->finished;
  loop->iterations += iterations;
  loop->longest = iterations > loop->longest ? iterations : loop->longest;
  acclimate_owns_trace = 0;
  __atomic_store_n(&trace->busy, 0, __ATOMIC_RELEASE);
}

/* ACCLIMATE_TRACE has a 0 or a 1 for each loop. This runs before the program's own constructors. */
__attribute__((constructor(101))) static void choose_loops(void) {
  const char* chosen = getenv("ACCLIMATE_TRACE");
  if (chosen == NULL || acclimate_trace.open_loops > 0)
    return;
  acclimate_trace.now = first_time;
  for (int loop = 0; loop < most_loops && chosen[loop] != 0; ++loop)
    acclimate_trace.open_loops += acclimate_trace.loops[loop].chosen = chosen[loop] == '1';
}

__attribute__((destructor(101))) static void report_counts(void) {
  for (int number = 0; number < most_loops; ++number) {
    struct Loop* loop = &acclimate_trace.loops[number];
    if (loop->finished + loop->hidden != loop->entries && !loop->failed)
      report("unfinished", number, 0, 0, 0);
    if (loop->entries > 0)
      report("count", number, (long)loop->finished, (long)loop->iterations, (long)loop->longest);
    loop->entries = loop->finished = loop->hidden = 0;
  }
}
