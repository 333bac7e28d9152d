package sun.nio.fs;

/** The class is private, and this lets another model name it. */
final class UnixCopyFile$FlagsModel {}
