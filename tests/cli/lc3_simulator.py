"""A concrete LC-3, written from the instruction set's definition. It shares nothing with Tine."""


def signed(word: int, bits: int) -> int:
    word &= (1 << bits) - 1
    return word - (1 << bits) if word >> (bits - 1) else word


class Machine:
    def __init__(self, *objects: bytes, keys: bytes = b"") -> None:
        """Load .obj files, and start at the first."""
        self.memory = [0] * 65536
        for data in reversed(objects):
            self.pc, *words = (data[i] << 8 | data[i + 1] for i in range(0, len(data), 2))
            self.memory[self.pc:self.pc + len(words)] = words
        self.registers = [0] * 8
        self.codes = 2
        self.keys = list(keys)
        self.output = bytearray()

    def set(self, register: int, value: int) -> None:
        self.registers[register] = value = value & 0xFFFF
        self.codes = 4 if value >> 15 else 1 if value else 2

    def trap(self, vector: int) -> None:
        address = self.registers[0]
        self.registers[7] = self.pc
        if vector == 0x20:
            self.set(0, self.keys.pop(0))
        elif vector == 0x21:
            self.output.append(address & 0xFF)
        while vector == 0x22 and self.memory[address]:
            self.output.append(self.memory[address] & 0xFF)
            address += 1

    def run(self, steps: int = 100000) -> bool:
        """Return whether it halts."""
        registers, memory = self.registers, self.memory
        for _ in range(steps):
            word = memory[self.pc]
            self.pc = self.pc + 1 & 0xFFFF
            opcode, first, base = word >> 12, word >> 9 & 7, registers[word >> 6 & 7]
            near = self.pc + signed(word, 9) & 0xFFFF
            address = (base + signed(word, 6) & 0xFFFF if opcode in (6, 7)
                       else memory[near] if opcode in (10, 11) else near)
            other = signed(word, 5) if word & 32 else registers[word & 7]
            results = {1: base + other, 5: base & other, 9: ~base, 14: near}
            if word == 0xF025:
                return True
            if opcode in results:
                self.set(first, results[opcode])
            elif opcode in (2, 6, 10):
                self.set(first, memory[address])
            elif opcode in (3, 7, 11):
                memory[address] = registers[first]
            elif opcode == 0 and first & self.codes:
                self.pc = near
            elif opcode == 4:
                target = self.pc + signed(word, 11) if word & 2048 else base
                registers[7], self.pc = self.pc, target
            elif opcode == 12:
                self.pc = base
            elif opcode == 15:
                self.trap(word & 0xFF)
        return False
