// The files of java.nio.file.
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;

public class FilePaths {
  private static void attempt(Callable<?> action) {
    try {
      System.out.println(action.call());
    } catch (Exception expected) {
      System.out.println(expected);
    }
  }

  public static void main(String[] args) throws IOException {
    Path file = Path.of("notes.txt");
    attempt(() -> Files.readString(file));
    Files.writeString(file, "\u00e9\n");
    Files.write(file, List.of("more"), StandardOpenOption.APPEND);
    System.out.println(Files.readAllLines(file) + " " + Files.size(file));
    attempt(() -> Files.createFile(file));

    Path folder = Path.of("a", "b");
    attempt(() -> Files.createDirectory(folder));
    Files.createDirectories(folder);
    Path copy = Files.copy(file, folder.resolve("c"));
    attempt(() -> Files.copy(file, copy));
    Files.move(file, copy, StandardCopyOption.REPLACE_EXISTING);
    System.out.println(Files.walk(Path.of("a")).toList() + " " + Files.lines(copy).count());
    attempt(() -> Files.deleteIfExists(folder));
    attempt(() -> Files.list(copy));
    System.out.println(copy.toRealPath() + " " + Files.exists(file));
  }
}
