; One bug, on the paths where three of the six words are positive.
        .ORIG x3000
        AND R0, R0, #0
        ADD R1, R0, #6
        LEA R2, WORDS
NEXT    LDR R3, R2, #0
        BRnz SKIP
        ADD R0, R0, #1
SKIP    ADD R2, R2, #1
        ADD R1, R1, #-1
        BRp NEXT
        ADD R0, R0, #-3
        BRnp DONE
        STI R0, FAR ; planted
DONE    HALT
FAR     .FILL x5000
WORDS   .BLKW 6 ; TINE: SYMBOLIC as W[6]
        .END
