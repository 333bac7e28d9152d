; TINE: COMMENT Events, each as a mask of its days and a mask of the hours that would suit it.
; TINE: COMMENT The list ends at an event with no days.
; TINE: SET_DATA_DEFAULT_FLAG READ_ONLY
        .ORIG x4000
        .FILL 0 ; TINE: SYMBOLIC as DAYS1
                ; TINE: SYMBOLIC DAYS1 >= #0 & DAYS1 <= #3 | DAYS1 == #16
        .FILL 0 ; TINE: SYMBOLIC as HOURS1
                ; TINE: SYMBOLIC HOURS1 >= #0 & HOURS1 <= #3 | HOURS1 == #8 | HOURS1 == #9
        .FILL 17 ; Monday and Friday
        .FILL 0 ; TINE: SYMBOLIC as HOURS2
                ; TINE: SYMBOLIC HOURS2 >= #1 & HOURS2 <= #3 | HOURS2 == #8 | HOURS2 == #9
        .FILL 0 ; TINE: SYMBOLIC as DAYS3
                ; TINE: SYMBOLIC DAYS3 >= #0 & DAYS3 <= #3 | DAYS3 == #16
        .FILL 0 ; TINE: SYMBOLIC as HOURS3
                ; TINE: SYMBOLIC HOURS3 >= #0 & HOURS3 <= #3 | HOURS3 == #8 | HOURS3 == #9
        .FILL 0
        .END

        .ORIG x5000 ; the week: four hours of five days
        .BLKW 20 ; TINE: UNINITIALIZED
        .END

        .ORIG x5FF0 ; the stack
        .BLKW 16 ; TINE: UNINITIALIZED
        .END
