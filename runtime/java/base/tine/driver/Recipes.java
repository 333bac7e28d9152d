package tine.driver;

/**
 * Ways to make objects of the JDK's classes, with spaces between them. A recipe is a class, and
 * then any member with its descriptor.
 */
final class Recipes {
  private Recipes() {}

  /** Null if it has none. The list is brief for an input that is only a part of another. */
  static String of(String name, boolean isBrief) {
    return switch (name) {
      case "java.lang.Object" ->
        isBrief ? "java/lang/String java/lang/Integer"
                : "java/lang/String java/lang/Integer java/lang/Object.<init>()V java/lang/Number "
                + "java/lang/Boolean java/lang/Character java/lang/Cloneable [B "
                + "[Ljava/lang/Object; java/util/List java/util/Map";
      case "java.lang.Cloneable" -> "[I [J [C [Z [D [F [S [B [Ljava/lang/String; java/util/Date";
      case "java.lang.Comparable", "java.io.Serializable" -> "java/lang/String";
      case "java.lang.CharSequence" ->
        isBrief ? "java/lang/String" : "java/lang/String java/lang/StringBuilder";
      case "java.lang.Number" ->
        "java/lang/Integer java/lang/Double java/lang/Long java/lang/Float java/lang/Short "
            + "java/lang/Byte java/math/BigInteger java/math/BigDecimal";
      case "java.lang.Enum" -> "java/lang/Thread$State";
      case "java.lang.Thread" -> "java/lang/Thread.<init>(Ljava/lang/String;)V";
      case "java.lang.StringBuilder", "java.lang.Appendable" ->
        "java/lang/StringBuilder.<init>(Ljava/lang/String;)V";
      case "java.lang.StringBuffer" -> "java/lang/StringBuffer.<init>(Ljava/lang/String;)V";
      case "java.lang.Throwable", "java.lang.Exception" ->
        "java/lang/Exception.<init>(Ljava/lang/String;)V java/lang/RuntimeException "
            + "java/io/IOException"
            + (name.equals("java.lang.Throwable") ? " java/lang/Error" : "");
      case "java.lang.RuntimeException", "java.lang.Error", "java.io.IOException" ->
        name.replace('.', '/') + ".<init>(Ljava/lang/String;)V " + name.replace('.', '/')
            + ".<init>(Ljava/lang/Throwable;)V";
      case "java.lang.reflect.Type" ->
        "java/lang/Class java/lang/reflect/ParameterizedType java/lang/reflect/TypeVariable "
            + "java/lang/reflect/WildcardType java/lang/reflect/GenericArrayType";
      case "java.lang.reflect.Member", "java.lang.reflect.AccessibleObject",
          "java.lang.reflect.AnnotatedElement" ->
        "java/lang/reflect/Field java/lang/reflect/Method java/lang/reflect/Constructor";
      case "java.io.PrintWriter" -> "java/io/PrintWriter.<init>(Ljava/io/Writer;)V";
      case "java.io.PrintStream" -> "java/io/PrintStream.<init>(Ljava/io/OutputStream;)V";
      case "java.io.DataInput" -> "java/io/DataInputStream";
      case "java.io.DataOutput" -> "java/io/DataOutputStream";
      case "java.io.Closeable", "java.lang.AutoCloseable", "java.lang.Readable" -> "java/io/Reader";
      case "java.io.Flushable" -> "java/io/Writer";
      case "java.nio.CharBuffer" -> "java/nio/CharBuffer.wrap([C)Ljava/nio/CharBuffer;";
      case "java.time.Duration" -> "java/time/Duration.ofMillis(J)Ljava/time/Duration;";
      case "java.time.Instant" -> "java/time/Instant.ofEpochMilli(J)Ljava/time/Instant;";
      case "java.time.LocalDate" -> "java/time/LocalDate.of(III)Ljava/time/LocalDate;";
      case "java.time.LocalTime" -> "java/time/LocalTime.of(III)Ljava/time/LocalTime;";
      case "java.time.LocalDateTime" ->
        "java/time/LocalDateTime.of(IIIIII)Ljava/time/LocalDateTime;";
      case "java.time.ZoneId", "java.time.ZoneOffset" ->
        "java/time/ZoneOffset.ofHours(I)Ljava/time/ZoneOffset;";
      case "java.util.BitSet" -> "java/util/BitSet.valueOf([B)Ljava/util/BitSet;";
      case "java.util.regex.Pattern" ->
        "java/util/regex/Pattern.compile(Ljava/lang/String;)Ljava/util/regex/Pattern;";
      case "java.math.BigInteger" -> "java/math/BigInteger.valueOf(J)Ljava/math/BigInteger;";
      case "java.math.BigDecimal" -> "java/math/BigDecimal.valueOf(J)Ljava/math/BigDecimal;";
      case "java.io.Reader" -> "java/io/StringReader.<init>(Ljava/lang/String;)V";
      case "java.io.Writer" -> "java/io/StringWriter.<init>()V";
      case "java.io.InputStream" -> "java/io/ByteArrayInputStream.<init>([B)V";
      case "java.io.OutputStream" -> "java/io/ByteArrayOutputStream.<init>()V";
      case "java.nio.ByteBuffer" -> "java/nio/ByteBuffer.wrap([B)Ljava/nio/ByteBuffer;";
      case "java.nio.charset.Charset" ->
        "java/nio/charset/StandardCharsets.UTF_8 java/nio/charset/StandardCharsets.ISO_8859_1";
      case "java.util.Locale" ->
        "java/util/Locale.US java/util/Locale.ROOT java/util/Locale.FRENCH";
      case "java.util.Date" -> "java/util/Date.<init>(J)V";
      case "java.util.Random" -> "java/util/Random.<init>(J)V";
      default -> null;
    };
  }
}
