package sun.reflect.annotation;

import java.lang.annotation.Annotation;
import java.util.Map;
import jdk.internal.reflect.ConstantPool;
import tine.machine.Failures;

final class AnnotationParserModel {
  static Map<Class<? extends Annotation>, Annotation> parseAnnotations(
      byte[] bytes, ConstantPool pool, Class<?> container) {
    if (bytes != null) {
      throw Failures.unsupported("reading an annotation");
    }
    return java.util.Collections.emptyMap();
  }
}
