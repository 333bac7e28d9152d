; Goes from the front, and carries the larger number along.
        .ORIG x3000
        LD R0, LIST
        LDR R2, R0, #-1
        LDR R1, R0, #-2
        BRz LAST
STEP    LDR R3, R0, #0
        NOT R4, R3
        ADD R4, R4, R2
        BRzp PASS
        STR R2, R0, #0
        ADD R2, R3, #0
PASS    ADD R0, R0, #1
        ADD R1, R1, #-1
        BRp STEP
LAST    STR R2, R0, #0
        HALT
LIST    .FILL x4002
        .END
