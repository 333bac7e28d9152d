#include "frontends/jvm/lower/guards.h"

#include "base/text.h"

#include <string.h>

// Whether the name, up to any dollar sign, is one of the words.
static bool is_among(const char *name, const char *words) {
  size_t length = strcspn(name, "$");
  for (const char *at = words; *at; at += strcspn(at, " "), at += *at == ' ')
    if (strcspn(at, " ") == length && strncmp(at, name, length) == 0)
      return true;
  return false;
}

static bool is_listed(const struct class *class, const char *package, const char *names) {
  return text_starts_with(class->name, package) && is_among(class->name + strlen(package), names);
}

bool class_is_unguarded(const struct class *class) {
  return is_listed(class, "java/util/",
                   "AbstractList ArrayDeque ArrayList Arrays BitSet ComparableTimSort "
                   "DualPivotQuicksort EnumMap HashMap IdentityHashMap JumboEnumSet LinkedHashMap "
                   "LinkedList PriorityQueue RegularEnumSet StringJoiner TimSort TreeMap");
}

bool field_is_unguarded(const struct member *field) {
  const struct class *owner = field->owner;
  if (field->flags & (ACC_STATIC | ACC_FINAL))
    return false;
  // A map makes each of its views when it is first asked for that, and readers may share it.
  if (class_is_unguarded(owner))
    return !is_among(field->name, "entrySet navigableKeySet descendingMap descendingMapView "
                                  "entrySetView navigableKeySetView");
  return (is_listed(owner, "java/util/", "Date") && strcmp(field->name, "fastTime") == 0) ||
         (is_listed(owner, "java/util/", "Calendar") && strcmp(field->name, "time") == 0) ||
         (is_listed(owner, "java/lang/", "AbstractStringBuilder") &&
          strcmp(field->name, "count") == 0);
}

bool field_is_ordered(const struct member *field) {
  return field->flags & ACC_VOLATILE ||
         (!(field->flags & (ACC_STATIC | ACC_FINAL)) && *field->descriptor == 'L' &&
          is_listed(field->owner, "java/util/concurrent/", "ConcurrentSkipListMap") &&
          is_among(field->name, "head val next right"));
}
