// options: --max-length=8 --stop-on-finding
// verdict: bugs
#include <cstdlib>
#include <fuzzer/FuzzedDataProvider.h>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider provider(data, size);
  int number = provider.ConsumeIntegralInRange(0, 1000);
  if (number == 777 && provider.ConsumeRandomLengthString() == "open")
    std::abort(); // finding: abort
  return 0;
}
