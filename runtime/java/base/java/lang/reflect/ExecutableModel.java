package java.lang.reflect;

import java.lang.annotation.Annotation;
import tine.machine.Failures;

final class ExecutableModel {
  Parameter[] getParameters0() {
    return null;
  }

  Annotation[][] sharedGetParameterAnnotations(Class<?>[] types, byte[] bytes) {
    if (types.length > 0) {
      throw Failures.unsupported("reading an annotation");
    }
    return new Annotation[0][];
  }
}
