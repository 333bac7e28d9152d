; Clears bit 5 of each letter, and gets the length from the pointer.
        .ORIG x3000
        LD R4, TEXT
        BR TEST
LETTER  LD R5, FIRST
        ADD R5, R5, R0
        BRn KEEP
        ADD R5, R5, #-13
        ADD R5, R5, #-13
        BRzp KEEP
        LD R5, MASK
        AND R0, R0, R5
KEEP    OUT
        ADD R4, R4, #1
TEST    LDR R0, R4, #0
        BRnp LETTER
        LD R2, MINUS
        ADD R2, R2, R4
        HALT
TEXT    .FILL x4000
MINUS   .FILL xC000
FIRST   .FILL #-97
MASK    .FILL xFFDF
        .END
