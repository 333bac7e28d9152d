; TINE: COMMENT A count, the number to insert, and a sorted list with room for one more.
        .ORIG x4000
        .FILL 0 ; TINE: SYMBOLIC as COUNT READ_ONLY
                ; TINE: SYMBOLIC COUNT >= #0 & COUNT <= #3
        .FILL 0 ; TINE: SYMBOLIC as NEW READ_ONLY
                ; TINE: SYMBOLIC NEW >= #-99 & NEW <= #99
        .BLKW 3 ; TINE: SYMBOLIC as LIST[3]
                ; TINE: SYMBOLIC LIST[0] >= #-90 & LIST[0] <= #-10
                ; TINE: SYMBOLIC LIST[1] >= #-10 & LIST[1] <= #10
                ; TINE: SYMBOLIC LIST[2] >= #10 & LIST[2] <= #90
        .BLKW 1 ; TINE: UNINITIALIZED
        .END
; TINE: CHECK MEMORY x4002 to x4005 DUMP_GOLD
