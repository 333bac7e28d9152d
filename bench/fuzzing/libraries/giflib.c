// Reads a GIF record by record, and its pictures line by line.
// package: giflib
// build: -I. @(dgif_lib|gifalloc|gif_err|openbsd-reallocarray).c
#include <gif_lib.h>
#include <stdint.h>
#include <string.h>

enum { MOST_SIDE = 256 };

struct source {
  const uint8_t *at;
  size_t left;
};

static int take(GifFileType *file, GifByteType *to, int wanted) {
  struct source *source = file->UserData;
  size_t count = (size_t)wanted < source->left ? (size_t)wanted : source->left;
  memcpy(to, source->at, count);
  source->at += count;
  source->left -= count;
  return (int)count;
}

static int read_picture(GifFileType *file) {
  GifPixelType line[MOST_SIDE];
  int status = DGifGetImageDesc(file);
  if (file->Image.Width > MOST_SIDE || file->Image.Height > MOST_SIDE)
    return GIF_ERROR;
  for (int row = 0; status && row < file->Image.Height; row++)
    status = DGifGetLine(file, line, file->Image.Width);
  return status;
}

static int read_extension(GifFileType *file) {
  GifByteType *block;
  int code, status = DGifGetExtension(file, &code, &block);
  if (status && block && code == GRAPHICS_EXT_FUNC_CODE)
    DGifExtensionToGCB(block[0], block + 1, &(GraphicsControlBlock){0});
  while (status && block)
    status = DGifGetExtensionNext(file, &block);
  return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int error;
  GifFileType *file = DGifOpen(&(struct source){data, size}, take, &error);
  GifRecordType type;
  while (file && DGifGetRecordType(file, &type) && type != TERMINATE_RECORD_TYPE &&
         (type == IMAGE_DESC_RECORD_TYPE ? read_picture(file) : read_extension(file))) {
  }
  if (file)
    DGifCloseFile(file, &error);
  return 0;
}
