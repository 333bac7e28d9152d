; expect: execute-data
        .ORIG x3000
        LD R0, BASE
        LDR R1, R0, #0
        LDR R2, R0, #1
        NOT R3, R2
        ADD R3, R3, #1
        ADD R4, R0, R1
SHIFT   ADD R1, R1, #-1
        BRn PLACE
        LDR R5, R4, #1
        ADD R6, R5, R3
        BRnz PLACE
        STR R5, R4, #2
        ADD R4, R4, #-1
        BR SHIFT
PLACE   STR R2, R4, #2
BASE    .FILL x4000
        .END
