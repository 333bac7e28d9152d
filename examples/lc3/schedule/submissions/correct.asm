; Searches with a loop. It keeps a mask of days for each hour, and each event's hour as a bit.
        .ORIG x3000
        LD R1, EVENTS
        LEA R2, CHOSEN
ENTER   LDR R5, R1, #0
        BRz SHOW
        LD R3, ONE
        LEA R4, TAKEN
TRY     LDR R0, R1, #1
        AND R0, R0, R3
        BRz LATER
        LDR R0, R4, #0
        AND R6, R0, R5
        BRnp LATER
        ADD R0, R0, R5
        STR R0, R4, #0
        STR R3, R2, #0
        STR R4, R2, #1
        ADD R1, R1, #2
        ADD R2, R2, #2
        BR ENTER
LATER   ADD R4, R4, #1
        ADD R3, R3, R3
        AND R0, R3, #15
        BRp TRY
        AND R0, R1, #15
        BRz FULL
        ADD R1, R1, #-2
        ADD R2, R2, #-2
        LDR R3, R2, #0
        LDR R4, R2, #1
        LDR R5, R1, #0
        NOT R6, R5
        LDR R0, R4, #0
        AND R0, R0, R6
        STR R0, R4, #0
        BR LATER
FULL    LEA R0, SORRY
        PUTS
        HALT
SHOW    LD R3, ONE
ROW     LD R4, ONE
CELL    LD R1, EVENTS
        LEA R2, CHOSEN
        LD R0, LETTER
WHO     LDR R5, R1, #0
        BRz NOBODY
        AND R5, R5, R4
        BRz OTHER
        LDR R5, R2, #0
        AND R5, R5, R3
        BRp PRINT
OTHER   ADD R0, R0, #1
        ADD R1, R1, #2
        ADD R2, R2, #2
        BR WHO
NOBODY  LD R0, DOT
PRINT   OUT
        ADD R5, R4, #-16
        BRz ENDROW
        ADD R4, R4, R4
        BR CELL
ENDROW  LD R0, NEWLINE
        OUT
        ADD R3, R3, R3
        AND R0, R3, #15
        BRp ROW
        HALT
EVENTS  .FILL x4000
ONE     .FILL #1
LETTER  .FILL x41
DOT     .FILL x2E
NEWLINE .FILL x0A
TAKEN   .BLKW 4
CHOSEN  .BLKW 6
SORRY   .STRINGZ "full\n"
        .END
