// Expat's own harness, which salts its tables with a hash of the input.
// package: expat
// prepare: touch expat/lib/expat_config.h
// build: -Iexpat/lib -DENCODING_FOR_FUZZING=UTF-8 -DBYTEORDER=1234 -DXML_DTD -DXML_NS
// build: -DXML_CONTEXT_BYTES=1024 -DHAVE_GETRANDOM
// build: expat/fuzz/xml_parse_fuzzer.c expat/lib/xml@(parse|role|tok).c
typedef int the_harness_is_in_the_package;
