package java.util;

import java.util.concurrent.atomic.AtomicLong;
import tine.machine.Failures;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Threads;
import tine.machine.Types;

/** One that is given no seed keeps a seed that says so, and its first draws are inputs. */
final class RandomModel {
  private static final long UNSEEDED = 0x54696E65_7365L;
  private static final int MOST_INPUTS = 32;

  private static int inputs;
  private static Random later;

  private AtomicLong seed;

  private static native long initialScramble(long seed);
  private native int real$next(int bits);
  private native int real$nextInt(int bound);

  /** The constructor mixes it with System.nanoTime, which gives this class 0. */
  static long seedUniquifier() {
    return UNSEEDED;
  }

  private boolean isUnseeded() {
    return seed != null && Machine.surely(seed.get() == initialScramble(UNSEEDED));
  }

  private static int draw() {
    Failures.unpredictable("it draws a random number");
    Threads.beginHidden();
    int value;
    if (inputs < MOST_INPUTS) {
      inputs++;
      value = (int) Inputs.number("random", Types.INT);
    } else {
      Failures.noteFixed("later_random_bytes");
      later = later == null ? new Random(0) : later;
      value = later.nextInt();
    }
    Threads.endHidden();
    return value;
  }

  int next(int bits) {
    return isUnseeded() ? draw() >>> 32 - bits : real$next(bits);
  }

  /** With no loop of rejections. */
  int nextInt(int bound) {
    if (Machine.typeOf(this) != Types.numberOf(Random.class) || !isUnseeded() || bound <= 0) {
      return real$nextInt(bound);
    }
    return Machine.remainderUnsigned(draw(), bound);
  }
}
