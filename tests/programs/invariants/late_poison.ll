; Poison that is made before the invariant is used after it, in the eleventh turn.
; replay: no
; finding: signed-overflow
target triple = "x86_64-pc-linux-gnu"

declare i32 @tine_int(ptr)
declare void @tine_invariant(i1 zeroext)

define i32 @main() {
entry:
  br label %head
head:
  %level = phi i32 [ 2147483637, %entry ], [ %wrapped, %turn ]
  %next = add nsw i32 %level, 1
  call void @tine_invariant(i1 zeroext true)
  %is_zero = icmp eq i32 %next, 0
  br i1 %is_zero, label %done, label %turn
turn:
  %wrapped = add i32 %level, 1
  %more = call i32 @tine_int(ptr null)
  %stops = icmp eq i32 %more, 0
  br i1 %stops, label %done, label %head
done:
  ret i32 0
}
