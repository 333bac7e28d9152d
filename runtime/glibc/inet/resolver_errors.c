// glibc's texts for the errors of <netdb.h>.
#include "libc/packed_texts.h"
#include <netdb.h>

const char *gai_strerror(int code) {
  static const char texts[] = "\0Bad value for ai_flags\0Name or service not known\0"
                              "Temporary failure in name resolution\0"
                              "Non-recoverable failure in name resolution\0"
                              "No address associated with hostname\0ai_family not supported\0"
                              "ai_socktype not supported\0Servname not supported for ai_socktype\0"
                              "Address family for hostname not supported\0"
                              "Memory allocation failure\0System error\0";
  const char *text = packed_text(texts, sizeof texts, -code);
  return text ? text : "Unknown error";
}

const char *hstrerror(int code) {
  static const char texts[] = "Resolver Error 0 (no error)\0Unknown host\0"
                              "Host name lookup failure\0Unknown server error\0"
                              "No address associated with name\0";
  const char *text = packed_text(texts, sizeof texts, code);
  return text ? text : code < 0 ? "Resolver internal error" : "Unknown resolver error";
}
