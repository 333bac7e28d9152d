; expect: read-only-write
        .ORIG x3000
        LD R1, TEXT
        AND R2, R2, #0
NEXT    LDR R0, R1, #0
        BRz DONE
        JSR SHOW
        ADD R2, R2, #1
        ADD R1, R1, #1
        BR NEXT
DONE    HALT
SHOW    ST R7, BACK
        LD R3, LOW
        ADD R3, R0, R3
        BRn PRINT
        LD R3, HIGH
        ADD R3, R0, R3
        BRp PRINT
        ADD R0, R0, #-16
        ADD R0, R0, #-16
        STR R0, R1, #0
PRINT   OUT
        LD R7, BACK
        RET
TEXT    .FILL x4000
LOW     .FILL #-97
HIGH    .FILL #-122
BACK    .BLKW 1
        .END
