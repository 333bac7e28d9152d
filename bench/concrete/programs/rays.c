// A ray tracer whose vectors are structs that are passed by value.
#include <math.h>

struct vector {
  double x, y, z;
};
struct sphere {
  struct vector centre, colour;
  double radius, mirror;
};
struct ray {
  struct vector from, way;
};

static struct vector add(struct vector a, struct vector b) {
  return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}
static struct vector scale(struct vector a, double by) {
  return (struct vector){a.x * by, a.y * by, a.z * by};
}
static struct vector subtract(struct vector a, struct vector b) { return add(a, scale(b, -1)); }
static double dot(struct vector a, struct vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static struct vector unit(struct vector a) { return scale(a, 1 / sqrt(dot(a, a))); }

static struct sphere spheres[24];

static double distance_to(struct ray ray, const struct sphere *sphere) {
  struct vector gap = subtract(sphere->centre, ray.from);
  double along = dot(gap, ray.way);
  double square = along * along - dot(gap, gap) + sphere->radius * sphere->radius;
  return square < 0 ? -1 : along - sqrt(square);
}

static struct vector trace(struct ray ray, int depth) {
  const struct sphere *nearest = 0;
  double least = 1e9;
  for (int i = 0; i < 24; i++) {
    double distance = distance_to(ray, &spheres[i]);
    if (distance > 1e-6 && distance < least) {
      least = distance;
      nearest = &spheres[i];
    }
  }
  if (!nearest)
    return (struct vector){0.2, 0.3, 0.5 + ray.way.y / 2};
  struct vector hit = add(ray.from, scale(ray.way, least));
  struct vector normal = unit(subtract(hit, nearest->centre));
  struct vector colour =
      scale(nearest->colour, fmax(0.1, dot(normal, unit((struct vector){1, 2, -1}))));
  if (!depth)
    return colour;
  struct ray bounce = {hit, subtract(ray.way, scale(normal, 2 * dot(ray.way, normal)))};
  return add(colour, scale(trace(bounce, depth - 1), nearest->mirror));
}

int main(void) {
  for (int i = 0; i < 24; i++)
    spheres[i] = (struct sphere){
        {i % 6 * 2.0 - 5, i / 6 * 2.0 - 3, 9 + i % 5}, {i % 2, i % 3 / 2.0, 0.4}, 0.9, 0.5};
  struct vector sum = {0};
  for (int y = 0; y < 700; y++)
    for (int x = 0; x < 700; x++)
      sum = add(sum, trace((struct ray){{0}, unit((struct vector){x - 350, y - 350, 600})}, 4));
  if (sum.x < 1000)
    __builtin_trap();
}
