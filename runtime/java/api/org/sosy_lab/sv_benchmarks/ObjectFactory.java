package org.sosy_lab.sv_benchmarks;

/** As SV-COMP has it. */
public interface ObjectFactory<T> {
  T createObject();
}
