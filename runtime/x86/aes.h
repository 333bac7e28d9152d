// The steps of AES's instructions, which __x86_aes takes in this order.
#pragma once

enum aes_step {
  AES_SHIFTS_ROWS = 1,
  AES_SUBSTITUTES = 2,
  AES_MIXES_COLUMNS = 4,
  AES_IS_INVERSE = 8
};
