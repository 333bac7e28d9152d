; TINE: COMMENT The text to print.
        .ORIG x4000
        .BLKW 7 ; TINE: SYMBOLIC as TEXT[7] READ_ONLY
                ; TINE: SYMBOLIC TEXT is var-length-string
        .END
; TINE: CHECK R2 DUMP_GOLD
