// Runs one claim, which `by-exhaustion.ts` writes as claim.h.
//
//   sieve sweep FIRST END MOST   prints the inputs from FIRST up to END that it cannot pass, at most MOST of them
//   sieve probe INPUT...         prints the bits of every step for each input, and whether it is sure of them

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "elementary.h"

static void show(uint64_t bits) { printf("%" PRIu64 " ", bits); }

#include "claim.h"

#define BLOCK 4096

static void sweep(uint64_t first, uint64_t end, uint64_t most) {
  static int32_t suspects[BLOCK];
  for (uint64_t start = first; start < end; start += BLOCK) {
    const uint32_t base = start;
    int32_t any = 0;
    for (uint32_t index = 0; index < BLOCK; index++) any |= isInDomain(base + index);
    if (!any) continue;
    any = 0;
    for (uint32_t index = 0; index < BLOCK; index++) any |= suspects[index] = isSuspect(base + index);
    for (uint32_t index = 0; any && index < BLOCK && start + index < end; index++) {
      if (!suspects[index]) continue;
      printf("%" PRIu32 "\n", base + index);
      if (--most == 0) return;
    }
  }
}

static uint64_t parse(const char *text) { return strtoull(text, NULL, 10); }

int main(int count, char **words) {
  if (strcmp(words[1], "sweep") == 0) sweep(parse(words[2]), parse(words[3]), parse(words[4]));
  else for (int index = 2; index < count; index++) puts(probe(parse(words[index])) ? "unsure" : "sure");
  return 0;
}
