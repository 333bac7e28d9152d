// The package's own harness.
// package: libpng1.6 zlib
// prepare: cp scripts/pnglibconf.h.prebuilt pnglibconf.h
// build: -I. -Izlib contrib/oss-fuzz/libpng_read_fuzzer.cc png?(!(test)).c
// build: zlib/@(adler32|crc32|deflate|inffast|inflate|inftrees|trees|zutil).c
