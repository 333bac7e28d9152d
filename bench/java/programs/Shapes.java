// Virtual calls, interfaces and floating point.
public class Shapes {
  interface Shape {
    double area();
  }

  record Circle(double radius) implements Shape {
    public double area() {
      return Math.PI * radius * radius;
    }
  }

  record Box(double width, double height) implements Shape {
    public double area() {
      return width * height;
    }
  }

  public static void main(String[] args) {
    Shape[] shapes = new Shape[1000];
    for (int i = 0; i < shapes.length; i++) {
      double size = i;
      shapes[i] = i % 3 == 0 ? new Circle(i) : i % 3 == 1 ? new Box(i, 2) : () -> Math.sqrt(size);
    }
    double total = 0;
    for (int round = 0; round < 10_000; round++) {
      for (Shape shape : shapes) {
        total += shape instanceof Box box ? box.width() : shape.area();
      }
    }
    System.out.println(total);
  }
}
