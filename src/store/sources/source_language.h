// The languages that a compiler turns into LLVM's bitcode for Tine, by their files' suffixes.
#pragma once

enum source_language { SOURCE_NONE, SOURCE_C, SOURCE_CXX, SOURCE_RUST };

enum source_language source_language_of(const char *path);
