// What the front end tells the runtime's dlopen. Both sides include this. The table
// is of struct library, in libraries.h.
#pragma once

#define LIBRARY_TABLE "__loader_libraries"
#define LIBRARY_CHECK "__loader_check_entry"

enum library_kind {
  LIBRARY_PROGRAM,
  LIBRARY_LINKED, // it is loaded with the program
  LIBRARY_PLUGIN, // it is linked too, but waits for dlopen
  LIBRARY_SYSTEM, // the runtime, which is the last in the table
};

enum symbol_kind {
  SYMBOL_CODE,
  SYMBOL_CONSTANT, // this and the next are whole objects
  SYMBOL_VARIABLE,
  SYMBOL_PART,        // of an object
  SYMBOL_UNSUPPORTED, // it is thread-local or an ifunc, and has no address
};

// Where an address lies, as __tine_image_of says.
enum image_kind { IMAGE_NONE, IMAGE_USERS, IMAGE_SYSTEM };
