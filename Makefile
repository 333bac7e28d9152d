# Short names for the usual jobs. The build itself is described in CMakeLists.txt.

.PHONY: all configure setup demo test lint bench package clean
.NOTPARALLEL:

# C++ and Java are left out until `make setup` has fetched their libraries.
all: configure
	cmake --build build --target tine runtime $$(test ! -d .cache/sources/libstdc++ || echo cxx) \
	  $$(test ! -x "$$(sed -n 's/^TINE_JDK:PATH=//p' build/CMakeCache.txt)/bin/javac" || echo java)

configure:
	@scripts/setup --check
	@test -f build/build.ninja || cmake -S . -B build -G Ninja
	@ln -sf build/compile_commands.json .

setup:
	@scripts/setup

# Status 1 means that Tine found a bug, which is the point.
demo:
	@scripts/setup --only-c
	@$(MAKE) --no-print-directory configure
	cmake --build build --target tine runtime
	build/tine run examples/demo.c; test $$? -eq 1

test: setup configure
	cmake --build build
	ctest --test-dir build --parallel $$(nproc) --output-on-failure --output-junit tests.xml

lint: setup all
	scripts/lint

bench: setup all
	bench/run

package: setup configure
	cmake --build build --target package

clean:
	rm -rf build build-sanitize compile_commands.json
