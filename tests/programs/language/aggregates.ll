; What clang rarely emits: nested aggregates in registers, phis that swap, and odd widths.
; paths: 2
target triple = "x86_64-pc-linux-gnu"

@name = constant [2 x i8] c"x\00"
declare i32 @klee_int(ptr)

define { i32, [2 x { i1, ptr }] } @pack(i32 %n, ptr %p) {
  %a = insertvalue { i32, [2 x { i1, ptr }] } zeroinitializer, i32 %n, 0
  %b = insertvalue { i32, [2 x { i1, ptr }] } %a, ptr %p, 1, 1, 1
  ret { i32, [2 x { i1, ptr }] } %b
}

define i32 @main() {
entry:
  %cell = alloca i24
  store i24 70000, ptr %cell
  %x = call i32 @klee_int(ptr @name)
  %packed = call { i32, [2 x { i1, ptr }] } @pack(i32 %x, ptr %cell)
  %inner = extractvalue { i32, [2 x { i1, ptr }] } %packed, 1, 1
  %pointer = extractvalue { i1, ptr } %inner, 1
  %odd = load i24, ptr %pointer
  %start = zext i24 %odd to i32
  br label %loop
loop:
  %a = phi i32 [ %start, %entry ], [ %b, %loop ]
  %b = phi i32 [ 7, %entry ], [ %a, %loop ]
  %i = phi i3 [ 0, %entry ], [ %next, %loop ]
  %next = add i3 %i, 1
  %done = icmp slt i3 %next, 0
  br i1 %done, label %after, label %loop
after:
  %n = extractvalue { i32, [2 x { i1, ptr }] } %packed, 0
  %same = icmp eq i32 %n, %b
  br i1 %same, label %yes, label %no
yes:
  ret i32 %a
no:
  ret i32 %b
}
