double sum(const double numbers[static 4]) {
  double total = 0;
  for (int i = 0; i < 4; i++)
    total += numbers[i];
  return total;
}
