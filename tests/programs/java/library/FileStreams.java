// The files of java.io.
import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.util.Scanner;

public class FileStreams {
  private static void open(String path) {
    try {
      new FileInputStream(path).close();
    } catch (IOException expected) {
      System.out.println(expected);
    }
  }

  public static void main(String[] args) throws IOException {
    File file = new File("notes.txt");
    open("notes.txt");
    try (PrintWriter writer = new PrintWriter(file)) {
      writer.println("12 \u00e9");
    }
    try (FileWriter writer = new FileWriter(file, true)) {
      writer.write("more\n");
    }
    try (BufferedReader reader = new BufferedReader(new FileReader(file));
        Scanner scanner = new Scanner(file)) {
      System.out.println(reader.lines().toList() + " " + scanner.nextInt() + " " + file.length());
    }
    try (RandomAccessFile random = new RandomAccessFile(file, "rw")) {
      random.seek(20);
      random.writeInt(7);
      random.seek(16);
      System.out.println(random.readLong() + " " + random.length());
    }

    File folder = new File("a/b");
    System.out.println(folder.mkdir() + " " + folder.mkdirs());
    System.out.println(file.renameTo(new File(folder, "c")) + " " + folder.list()[0]);
    System.out.println(folder.delete() + " " + file.exists() + " " + folder.getCanonicalPath());
    open("a/b");
    open("a/b/c/d");
    new FileOutputStream(FileDescriptor.out).write("done\n".getBytes());
  }
}
