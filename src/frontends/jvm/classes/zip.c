// minizip reads a byte at a time, and forked workers would share a file's offset. So it is given a
// mapping of the file.
#include "frontends/jvm/classes/zip.h"

#include <errno.h>
#include <fcntl.h>
#include <minizip/unzip.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 1024, LARGEST_FILE = 1 << 26 };

struct zip {
  char *path;
  uint8_t *bytes;
  uint64_t size, offset;
  unzFile file;
};

static void *open_mapping(void *archive, const void *name, int mode) {
  (void)name, (void)mode;
  return archive;
}

static uLong read_mapping(void *context, void *stream, void *to, uLong count) {
  (void)stream;
  struct zip *archive = context;
  count = min_u64(count, archive->size - archive->offset);
  memcpy(to, archive->bytes + archive->offset, count);
  archive->offset += count;
  return count;
}

static ZPOS64_T tell_mapping(void *archive, void *stream) {
  (void)stream;
  return ((struct zip *)archive)->offset;
}

static long seek_mapping(void *context, void *stream, ZPOS64_T offset, int from) {
  (void)stream;
  struct zip *archive = context;
  offset += from == ZLIB_FILEFUNC_SEEK_CUR   ? archive->offset
            : from == ZLIB_FILEFUNC_SEEK_END ? archive->size
                                             : 0;
  archive->offset = min_u64(offset, archive->size);
  return offset > archive->size ? -1 : 0;
}

static int succeed(void *archive, void *stream) {
  (void)archive, (void)stream;
  return 0;
}

static bool refuse(const struct zip *archive, struct error *error) {
  return fail(error, "%s is damaged, or is no jar", archive->path);
}

struct zip *zip_open(const char *path, struct error *error) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0) {
    fail(error, "cannot read %s: %s", path, strerror(errno));
    return NULL;
  }
  struct zip *archive = xcalloc(1, sizeof *archive);
  archive->path = xstrdup(path);
  archive->size = (uint64_t)status.st_size;
  archive->bytes = mmap(NULL, archive->size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (archive->bytes != MAP_FAILED)
    archive->file =
        unzOpen2_64(path, &(zlib_filefunc64_def){open_mapping, read_mapping, NULL, tell_mapping,
                                                 seek_mapping, succeed, succeed, archive});
  if (archive->file)
    return archive;
  refuse(archive, error);
  zip_close(archive);
  return NULL;
}

void zip_close(struct zip *archive) {
  if (!archive)
    return;
  if (archive->file)
    unzClose(archive->file);
  if (archive->bytes != MAP_FAILED)
    munmap(archive->bytes, archive->size);
  free(archive->path);
  free(archive);
}

bool zip_list(struct zip *archive, void (*visit)(void *context, const struct zipped_file *file),
              void *context, struct error *error) {
  int status = unzGoToFirstFile(archive->file);
  for (; status == UNZ_OK; status = unzGoToNextFile(archive->file)) {
    char name[LONGEST_NAME + 1];
    unz_file_info64 info;
    unz64_file_pos place;
    name[LONGEST_NAME] = '\0';
    if (unzGetCurrentFileInfo64(archive->file, &info, name, LONGEST_NAME, NULL, 0, NULL, 0) ||
        unzGetFilePos64(archive->file, &place))
      break;
    visit(context, &(struct zipped_file){name,
                                         info.uncompressed_size,
                                         (uint32_t)info.crc,
                                         {place.pos_in_zip_directory, place.num_of_file}});
  }
  return status == UNZ_END_OF_LIST_OF_FILE || refuse(archive, error);
}

static bool read_current(struct zip *archive, byte_vector *bytes, struct error *error) {
  unz_file_info64 info;
  if (unzGetCurrentFileInfo64(archive->file, &info, NULL, 0, NULL, 0, NULL, 0) ||
      info.uncompressed_size > LARGEST_FILE || unzOpenCurrentFile(archive->file))
    return refuse(archive, error);
  VECTOR_RESERVE(*bytes, info.uncompressed_size + 1);
  int count = unzReadCurrentFile(archive->file, bytes->at, (unsigned)info.uncompressed_size);
  bytes->at[bytes->count = info.uncompressed_size] = '\0';
  return (unzCloseCurrentFile(archive->file) == UNZ_OK && count == (int)bytes->count) ||
         refuse(archive, error);
}

bool zip_read(struct zip *archive, const uint64_t place[2], byte_vector *bytes,
              struct error *error) {
  return unzGoToFilePos64(archive->file, &(unz64_file_pos){place[0], place[1]}) == UNZ_OK
             ? read_current(archive, bytes, error)
             : refuse(archive, error);
}

bool zip_read_named(struct zip *archive, const char *name, byte_vector *bytes,
                    struct error *error) {
  bytes->count = 0;
  unzGoToFirstFile(archive->file);
  return unzLocateFile(archive->file, name, 1) != UNZ_OK || read_current(archive, bytes, error);
}
