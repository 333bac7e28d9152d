// The package's own harness.
// package: libjsoncpp
// build: -Iinclude src/test_lib_json/fuzz.cpp src/lib_json/*.cpp
