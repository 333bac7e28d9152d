; expect: shared-code
        .ORIG x3000
        LD R1, WEEK
        LD R0, DOT
        LD R2, CELLS
CLEAR   STR R0, R1, #0
        ADD R1, R1, #1
        ADD R2, R2, #-1
        BRp CLEAR
        LD R6, STACK
        LD R1, EVENTS
        LD R2, LETTER
        JSR SOLVE
        ADD R0, R0, #0
        BRz FULL
        LD R1, WEEK
        LD R2, CELLS
ROW     AND R3, R3, #0
        ADD R3, R3, #5
CELL    LDR R0, R1, #0
        OUT
        ADD R1, R1, #1
        ADD R3, R3, #-1
        BRp CELL
        LD R0, NEWLINE
        OUT
        ADD R2, R2, #-5
        BRp ROW
        HALT
FULL    LEA R0, SORRY
        PUTS
        HALT
; Places the events from R1 on, the first as letter R2. R0 is 0 if they do not fit.
SOLVE   ADD R6, R6, #-3
        STR R7, R6, #0
        STR R3, R6, #1
        STR R4, R6, #2
        LDR R0, R1, #0
        BRz FITS
        AND R3, R3, #0
        ADD R3, R3, #1
        LD R4, WEEK
TRY     LDR R0, R1, #1
        AND R0, R0, R3
        BRz LATER
        JSR BUSY
        ADD R0, R0, #0
        BRnp LATER
        ADD R0, R2, #0
        JSR MARK
        ADD R1, R1, #2
        ADD R2, R2, #1
        JSR SOLVE
        ADD R1, R1, #-2
        ADD R2, R2, #-1
        ADD R0, R0, #0
        BRp LEAVE
        LD R0, DOT
        JSR MARK
LATER   ADD R4, R4, #5
        ADD R3, R3, R3
        AND R0, R3, #15
        BRp TRY
        BR LEAVE
FITS    ADD R0, R0, #1
LEAVE   LDR R7, R6, #0
        LDR R3, R6, #1
        LDR R4, R6, #2
        ADD R6, R6, #3
        RET
; R0 is not 0 if one of the event's days is taken in the row at R4.
BUSY    ST R3, SAVE3
        ST R4, SAVE4
        LD R3, MONDAY
LOOK    LDR R0, R1, #0
        AND R0, R0, R3
        BRz FREE
        LDR R0, R4, #0
        LD R5, NODOT
        ADD R0, R0, R5
        BRnp KNOWN
FREE    ADD R4, R4, #1
        ADD R3, R3, R3
        LD R5, FIVE
        AND R5, R5, R3
        BRp LOOK
KNOWN   LD R3, SAVE3
        LD R4, SAVE4
        RET
; Writes R0 on the event's days in the row at R4.
MARK    ST R3, SAVE3
        ST R4, SAVE4
        LD R3, MONDAY
DAY     LDR R5, R1, #0
        AND R5, R5, R3
        BRz SKIP
        STR R0, R4, #0
SKIP    ADD R4, R4, #1
        ADD R3, R3, R3
        LD R5, FIVE
        AND R5, R5, R3
        BRp DAY
        BR KNOWN
EVENTS  .FILL x4000
WEEK    .FILL x5000
STACK   .FILL x6000
CELLS   .FILL #20
MONDAY  .FILL #1
FIVE    .FILL #31
LETTER  .FILL x41
DOT     .FILL x2E
NODOT   .FILL #-46
NEWLINE .FILL x0A
SAVE3   .BLKW 1
SAVE4   .BLKW 1
SORRY   .STRINGZ "full\n"
        .END
