#pragma once

// The groups of tests in the C99 host. It writes files into its working folder.

#include "harness.h"

/// Runs one test on a new stage.
#define RUN(test) runTest(#test, test)
void runTest(const char* name, void (*test)(Stage*));

void testChains(void);
void testGames(void);
void testErrors(void);
void testFrames(void);
void testRegress(void);
