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

static const char reloader[] =
    "\n"
    "  // Runs each test on newly loaded classes, so that it finds their static fields untouched.\n"
    "  static class FreshClasses implements InvocationInterceptor {\n"
    "    @Override\n"
    "    public void interceptTestMethod(Invocation<Void> usual,\n"
    "        ReflectiveInvocationContext<java.lang.reflect.Method> call, ExtensionContext "
    "context)\n"
    "        throws Throwable {\n"
    "      ClassLoader shared = getClass().getClassLoader();\n"
    "      ClassLoader fresh = new ClassLoader(shared) {\n"
    "        @Override\n"
    "        protected synchronized Class<?> loadClass(String name, boolean links)\n"
    "            throws ClassNotFoundException {\n"
    "          Class<?> known = findLoadedClass(name);\n"
    "          Class<?> old = known != null ? known : shared.loadClass(name);\n"
    "          if (known != null || name.matches(\"org.(junit|opentest4j|jacoco).*\")\n"
    "              || old.getClassLoader() == null || old.getClassLoader() == "
    "getPlatformClassLoader()) {\n"
    "            return old;\n"
    "          }\n"
    "          try (java.io.InputStream file =\n"
    "                   shared.getResourceAsStream(name.replace('.', '/') + \".class\")) {\n"
    "            byte[] bytes = file.readAllBytes();\n"
    "            return defineClass(name, bytes, 0, bytes.length, old.getProtectionDomain());\n"
    "          } catch (java.io.IOException failure) {\n"
    "            throw new ClassNotFoundException(name, failure);\n"
    "          }\n"
    "        }\n"
    "      };\n"
    "      usual.skip();\n"
    "      Class<?> tests = fresh.loadClass(call.getTargetClass().getName());\n"
    "      "
    "ReflectionSupport.invokeMethod(tests.getDeclaredMethod(call.getExecutable().getName()),\n"
    "          ReflectionSupport.newInstance(tests));\n"
    "    }\n"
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
  if (junit->reloads_classes)
    text_append_format(&text,
                       "import org.junit.jupiter.api.extension.ExtendWith;\n"
                       "import org.junit.jupiter.api.extension.ExtensionContext;\n"
                       "import org.junit.jupiter.api.extension.InvocationInterceptor;\n"
                       "import org.junit.jupiter.api.extension.ReflectiveInvocationContext;\n"
                       "import org.junit.platform.commons.support.ReflectionSupport;\n"
                       "\n@ExtendWith(%s.FreshClasses.class)",
                       name);
  text_append_format(
      &text,
      "\n@SuppressWarnings({\"deprecation\", \"rawtypes\", \"unchecked\"})\nclass %s {%s%s%s%s}\n",
      name, methods, strstr(methods, "reflectCall(") ? call_helper : "",
      strstr(methods, "reflectField(") ? field_helper : "", junit->reloads_classes ? reloader : "");
  return text_take(&text);
}

void junit_free(struct junit *junit) { VECTOR_FREE(junit->methods); }
