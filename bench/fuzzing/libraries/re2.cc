// The package's own harness. Its tables are made with Debian's unicode-data and python3-six.
// package: re2
// prepare: cd re2; perl make_perl_groups.pl >perl_groups.cc;
// prepare: sed -i 's|^_UNICODE_DIR = .*|_UNICODE_DIR = "/usr/share/unicode"|' unicode.py;
// prepare: for t in casefold groups; do python3 make_unicode_$t.py >unicode_$t.cc; done
// build: -I. -DNDEBUG re2/fuzzing/re2_fuzzer.cc re2/*.cc util/@(rune|strutil).cc
