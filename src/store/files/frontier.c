#include "store/files/frontier.h"

#include "base/map.h"
#include "base/system/file.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct journal_hasher {
  XXH64_state_t state;
};

enum { OFFSET_BITS = 44, MOST_JOURNALS = 1 << 19 };

static uint64_t key_of(struct ticket ticket) {
  return (uint64_t)(ticket.journal + 1) << OFFSET_BITS |
         ticket.offset % (UINT64_C(1) << OFFSET_BITS);
}

static char *path_of(const struct frontier *frontier, uint32_t journal) {
  return xformat("%s/%u.log", frontier->folder, journal);
}

void frontier_init(struct frontier *frontier, const char *run_folder) {
  *frontier = (struct frontier){.folder = file_join(run_folder, "frontier")};
}

void frontier_free(struct frontier *frontier) {
  free(frontier->folder);
  VECTOR_EACH (file, frontier->journals)
    free(file->hasher);
  VECTOR_FREE(frontier->journals);
  VECTOR_FREE(frontier->shelf);
}

void frontier_put(const struct frontier *frontier, byte_vector *out) {
  VECTOR_EACH (file, frontier->journals) {
    wire_put(out, file->length);
    wire_put(out, file->hash);
  }
}

static struct journal_file get_journal(struct wire *list) {
  uint64_t length = wire_get(list);
  return (struct journal_file){length, .hash = wire_get(list)};
}

bool frontier_sync(const char *run_folder, struct wire list, struct wire synced,
                   struct error *error) {
  struct frontier frontier;
  frontier_init(&frontier, run_folder);
  bool is_synced = true, has_new_file = false;
  for (uint32_t journal = 1; wire_left(&list) && is_synced; journal++) {
    uint64_t length = get_journal(&list).length, earlier = get_journal(&synced).length;
    char *path = path_of(&frontier, journal);
    is_synced = length == earlier || file_sync(path, error);
    has_new_file |= length && !earlier;
    free(path);
  }
  is_synced = is_synced && (!has_new_file ||
                            (file_sync(frontier.folder, error) && file_sync(run_folder, error)));
  frontier_free(&frontier);
  return is_synced;
}

void frontier_remove(struct frontier *frontier) {
  if (file_exists(frontier->folder))
    file_remove_tree(frontier->folder);
}

uint32_t frontier_new_journal(struct frontier *frontier) {
  VECTOR_PUSH(frontier->journals, (struct journal_file){0});
  return (uint32_t)frontier->journals.count;
}

static bool refuse(const struct frontier *frontier, uint32_t journal, struct error *error) {
  return fail(error, "%s/%u.log is damaged, or is from a newer Tine", frontier->folder, journal);
}

static bool map_journal(const struct frontier *frontier, uint32_t journal, struct wire *all,
                        struct error *error) {
  uint64_t length = frontier->journals.at[journal - 1].length;
  *all = (struct wire){0};
  if (!length)
    return true;
  char *path = path_of(frontier, journal);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  bool is_whole = file >= 0 && fstat(file, &status) == 0 && (uint64_t)status.st_size >= length;
  const uint8_t *bytes = is_whole ? mmap(NULL, length, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  if (bytes != MAP_FAILED)
    *all = (struct wire){bytes, bytes + length, false};
  else
    fail(error, "cannot read %s: %s", path,
         file >= 0 && !is_whole ? "it has been cut short" : strerror(errno));
  if (file >= 0)
    close(file);
  free(path);
  return bytes != MAP_FAILED && (*bytes == JOURNAL_VERSION || refuse(frontier, journal, error));
}

static void unmap_journal(struct wire all) {
  if (all.at)
    munmap((void *)all.at, wire_left(&all));
}

struct census {
  ticket_vector opened;
  struct map gone, shelved;
};

static bool count_journal(const struct frontier *frontier, uint32_t journal, struct census *census,
                          struct error *error) {
  struct wire all;
  bool is_read = map_journal(frontier, journal, &all, error);
  if (is_read && all.at &&
      XXH64(all.at, wire_left(&all), 0) != frontier->journals.at[journal - 1].hash)
    is_read = fail(error, "%s/%u.log is damaged: it does not match its checksum", frontier->folder,
                   journal);
  struct entry entry = {.end = 1};
  for (uint64_t next = 1; is_read && next < wire_left(&all); next = entry.end) {
    is_read = journal_read(all, 0, next, &entry) || refuse(frontier, journal, error);
    struct ticket ticket = {journal, entry.offset};
    if (entry.kind == ENTRY_OPEN) {
      VECTOR_PUSH(census->opened, ticket);
    } else if (entry.kind == ENTRY_TAKE) {
      ticket.journal = (uint32_t)wire_get_below(&entry.contents, MOST_JOURNALS);
      ticket.offset = wire_get(&entry.contents);
      map_put(&census->gone, key_of(ticket), 1);
    } else if (entry.kind == ENTRY_CLOSE || entry.kind == ENTRY_SHELVE) {
      ticket.offset = entry_next_reference(&entry);
      map_put(entry.kind == ENTRY_CLOSE ? &census->gone : &census->shelved, key_of(ticket), 1);
    }
  }
  unmap_journal(all);
  return is_read;
}

static void shelve_open(struct frontier *frontier, struct census *census) {
  VECTOR_EACH (ticket, census->opened)
    if (!map_find(&census->gone, key_of(*ticket)))
      VECTOR_PUSH(frontier->shelf, *ticket);
  VECTOR_FREE(census->opened);
  map_free(&census->gone);
  map_free(&census->shelved);
}

bool frontier_load(struct frontier *frontier, struct wire list, struct error *error) {
  struct census census = {0};
  bool is_read = true;
  while (wire_left(&list) && is_read) {
    VECTOR_PUSH(frontier->journals, get_journal(&list));
    is_read = count_journal(frontier, (uint32_t)frontier->journals.count, &census, error);
  }
  shelve_open(frontier, &census);
  return is_read;
}

bool frontier_recover(struct frontier *frontier, uint32_t journal, const ticket_vector *handed,
                      struct error *error) {
  struct census census = {0};
  bool is_read = count_journal(frontier, journal, &census, error);
  // What it shelved was no longer its own, unless that was handed back to it.
  size_t kept = 0;
  VECTOR_EACH (ticket, census.opened)
    if (!map_find(&census.shelved, key_of(*ticket)))
      census.opened.at[kept++] = *ticket;
  census.opened.count = kept;
  VECTOR_EACH (ticket, *handed)
    VECTOR_PUSH(census.opened, *ticket);
  shelve_open(frontier, &census);
  return is_read;
}

static bool write_at(const char *path, struct wire bytes, uint64_t offset, struct error *error) {
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (offset ? 0 : O_TRUNC), 0666);
  ssize_t written = file;
  while (written >= 0 && wire_left(&bytes) &&
         (written = pwrite(file, bytes.at, wire_left(&bytes), (off_t)offset)) > 0) {
    bytes.at += written;
    offset += (uint64_t)written;
  }
  return (file >= 0 && file_close(file, !wire_left(&bytes))) ||
         fail(error, "cannot write %s: %s", path, strerror(errno));
}

static void count_appended(struct journal_file *file, struct wire records) {
  if (!file->hasher) {
    assert(!file->length); // each session starts journals of its own
    file->hasher = xcalloc(1, sizeof *file->hasher);
    XXH64_reset(&file->hasher->state, 0);
  }
  XXH64_update(&file->hasher->state, records.at, wire_left(&records));
  file->hash = XXH64_digest(&file->hasher->state);
  file->length += wire_left(&records);
}

bool frontier_append(struct frontier *frontier, uint32_t journal, struct wire records,
                     struct error *error) {
  struct journal_file *file = &frontier->journals.at[journal - 1];
  if (!wire_left(&records))
    return true;
  char *path = path_of(frontier, journal);
  bool is_written =
      file_make_folder(frontier->folder, error) && write_at(path, records, file->length, error);
  free(path);
  if (!is_written)
    return false;
  for (struct entry entry = {.end = file->length ? file->length : 1};
       journal_read(records, file->length, entry.end, &entry);)
    if (entry.kind == ENTRY_SHELVE)
      VECTOR_PUSH(frontier->shelf, (struct ticket){journal, entry_next_reference(&entry)});
  count_appended(file, records);
  return true;
}

bool frontier_put_items(const struct frontier *frontier, const struct ticket *tickets, size_t count,
                        byte_vector *out, struct error *error) {
  struct wire all = {0};
  byte_vector item = {0};
  bool is_read = true;
  for (size_t i = 0; i < count && is_read; i++) {
    if (!i || tickets[i].journal != tickets[i - 1].journal) {
      unmap_journal(all);
      is_read = map_journal(frontier, tickets[i].journal, &all, error);
    }
    is_read = is_read && (journal_extract(all, tickets[i].offset, &item) ||
                          refuse(frontier, tickets[i].journal, error));
    wire_put(out, tickets[i].journal);
    wire_put(out, tickets[i].offset);
    wire_put_bytes(out, item.at, item.count);
  }
  unmap_journal(all);
  VECTOR_FREE(item);
  return is_read;
}

bool frontier_import(struct frontier *frontier, struct wire items, struct error *error) {
  struct journal journal = {0};
  wire_put(&journal.bytes, JOURNAL_VERSION);
  while (wire_left(&items)) {
    wire_get(&items);
    wire_get(&items);
    struct wire item = wire_get_bytes(&items);
    struct entry last = {.end = 1};
    while (journal_read(item, 0, last.end, &last)) {
    }
    uint64_t offset = journal.bytes.count + last.offset - 1;
    wire_put_raw(&journal.bytes, item.at + 1, wire_left(&item) - 1);
    journal_add(&journal, ENTRY_SHELVE, &offset, 1, NULL);
  }
  bool is_written =
      frontier_append(frontier, frontier_new_journal(frontier), wire_of(&journal.bytes), error);
  VECTOR_FREE(journal.bytes);
  return is_written;
}
