// What the front end tells the runtime's dlopen. Both sides include this. Every field is one word.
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

// The words of a library. Each list is two of them: its start and its end.
enum library_field {
  LIBRARY_KIND,
  LIBRARY_IS_SHOWN, // it is a plug-in from a host folder, and no input
  LIBRARY_PATH,     // on the host
  LIBRARY_NAME,     // its soname, or else the last name of its path
  LIBRARY_SYMBOLS,
  LIBRARY_CONSTRUCTORS = LIBRARY_SYMBOLS + 2,
  LIBRARY_DESTRUCTORS = LIBRARY_CONSTRUCTORS + 2,
  LIBRARY_FIELDS = LIBRARY_DESTRUCTORS + 2,
};

// Where an address lies, as __tine_image_of says.
enum image_kind { IMAGE_NONE, IMAGE_USERS, IMAGE_SYSTEM };
