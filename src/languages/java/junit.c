#include "languages/java/junit.h"

#include "base/text.h"

#include <string.h>

static const char call_helper[] =
    "\n"
    "  // Calls a method or a constructor that this class may not name.\n"
    "  private static Object reflectCall(String owner, String member, Object receiver, Object[] "
    "args)\n"
    "      throws Throwable {\n"
    "    int open = member.indexOf('(');\n"
    "    Class<?> type = Class.forName(owner);\n"
    "    Class<?>[] types = java.lang.invoke.MethodType\n"
    "        .fromMethodDescriptorString(member.substring(open), "
    "type.getClassLoader()).parameterArray();\n"
    "    try {\n"
    "      if (member.startsWith(\"<init>\")) {\n"
    "        java.lang.reflect.Constructor<?> constructor = type.getDeclaredConstructor(types);\n"
    "        constructor.setAccessible(true);\n"
    "        return constructor.newInstance(args);\n"
    "      }\n"
    "      java.lang.reflect.Method method = type.getDeclaredMethod(member.substring(0, open), "
    "types);\n"
    "      method.setAccessible(true);\n"
    "      return method.invoke(receiver, args);\n"
    "    } catch (java.lang.reflect.InvocationTargetException wrapper) {\n"
    "      throw wrapper.getCause();\n"
    "    }\n"
    "  }\n";

static const char field_helper[] =
    "\n"
    "  private static java.lang.reflect.Field reflectField(String owner, String name) throws "
    "Throwable {\n"
    "    java.lang.reflect.Field field = Class.forName(owner).getDeclaredField(name);\n"
    "    field.setAccessible(true);\n"
    "    return field;\n"
    "  }\n";

void junit_add(struct junit *junit, uint32_t number, const char *body, const char *remark,
               const char *why_disabled) {
  byte_vector *text = &junit->methods;
  text_append_format(text, "\n");
  if (remark)
    text_append_format(text, "  // %s\n", remark);
  if (why_disabled)
    text_append_format(text, "  @Disabled(\"%s\")\n", why_disabled);
  junit->has_disabled |= why_disabled != NULL;
  text_append_format(text, "  %svoid test%u() throws Throwable {\n",
                     junit->is_for_replay ? "static " : "@Test\n  ", number);
  for (const char *line = body; *line; line = strchrnul(line, '\n'), line += *line != '\0')
    text_append_format(text, "    %.*s\n", (int)strcspn(line, "\n"), line);
  text_append_format(text, "  }\n");
}

char *junit_source(const struct junit *junit, const char *package, const char *name) {
  const char *methods = junit->methods.count ? (const char *)junit->methods.at : "";
  byte_vector text = {0};
  text_append_format(&text, "// Written by Tine. Run it with assertions enabled (java -ea).\n");
  if (*package)
    text_append_format(&text, "package %s;\n", package);
  if (junit->is_for_replay)
    text_append_format(&text, "\nimport static tine.Replay.*;\n");
  else
    text_append_format(&text, "\nimport static org.junit.jupiter.api.Assertions.*;\n\n%s%s",
                       junit->has_disabled ? "import org.junit.jupiter.api.Disabled;\n" : "",
                       "import org.junit.jupiter.api.Test;\n");
  text_append_format(
      &text,
      "\n@SuppressWarnings({\"deprecation\", \"rawtypes\", \"unchecked\"})\nclass %s {%s%s%s}\n",
      name, methods, strstr(methods, "reflectCall(") ? call_helper : "",
      strstr(methods, "reflectField(") ? field_helper : "");
  return text_take(&text);
}

void junit_free(struct junit *junit) { VECTOR_FREE(junit->methods); }
