// Splits a record into fields. A record with too few is a bug.
#include <sstream>
#include <string>
#include <tine.h>
#include <vector>

std::vector<std::string> split(const std::string &record) {
  std::vector<std::string> fields;
  std::istringstream stream(record);
  for (std::string field; std::getline(stream, field, ',');)
    fields.push_back(field);
  return fields;
}

int main() {
  std::string record(4, ' ');
  TINE_SYMBOLIC(record);
  std::vector<std::string> fields = split(record);
  return fields[0] == "set" && fields[1].empty();
}
