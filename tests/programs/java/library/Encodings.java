// Charsets, Base64, URLs, buffers, checksums and digests.
import java.io.IOException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

public class Encodings {
  private static final String TEXT = "a\u00e9\u20ac\ud83d\ude00";

  public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
    for (String name : "UTF-8 latin1 US-ASCII UTF-16 UTF-32 windows-1252".split(" ")) {
      byte[] bytes = TEXT.getBytes(name);
      System.out.println(Base64.getEncoder().encodeToString(bytes) + new String(bytes, name));
    }
    System.out.println(Charset.defaultCharset() + " " + Charset.isSupported("none"));
    System.out.println(URLDecoder.decode(new URL("http://host/?q=a+%C3%A9").getQuery(), "UTF-8"));

    ByteBuffer buffer = ByteBuffer.allocate(32).putLong(-2).putDouble(1.5).rewind();
    int[] numbers = new int[8];
    buffer.asIntBuffer().get(numbers);
    System.out.println(Arrays.toString(numbers));

    for (Checksum sum : new Checksum[] {new CRC32(), new Adler32()}) {
      sum.update(TEXT.repeat(40).getBytes());
      System.out.println(sum.getValue());
    }
    for (String name : "MD5 SHA-1 sha-256 SHA-512 SHA3-256".split(" ")) {
      MessageDigest digest = MessageDigest.getInstance(name);
      System.out.println(HexFormat.of().formatHex(digest.digest(TEXT.getBytes())));
    }
    try {
      MessageDigest.getInstance("none");
    } catch (NoSuchAlgorithmException expected) {
      System.out.println(expected);
    }
  }
}
