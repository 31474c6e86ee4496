// The formats are in the Linux Standard Base ("Exception Frames") and DWARF 5, sections 2.5
// and 6.4.
#include "runtime/code/unwind_rules.h"

#include "runtime/base/unaligned.h"

#include <dwarf.h>
#include <stddef.h>

enum { MOST_REMEMBERED = 4, MOST_OPERANDS = 4, TABLE_HEADER_SIZE = 12 };

// Reading past the end gives zeros, and leaves `at` beyond `end`.
typedef struct {
    uintptr_t at, end;
} Bytes;

// The state while a function's instructions are run up to the address asked for.
typedef struct {
    Bytes bytes;
    uintptr_t pc, location;
    uint64_t code_factor, data_factor, return_column;
    uint8_t address_encoding;
    bool has_augmentation_data;
    uint8_t remembered_count;
    UnwindRules rules, initial, remembered[MOST_REMEMBERED];
} Machine;

// The value of an expression: register + offset, or the word at that address + addend.
typedef struct {
    uint32_t offset;
    uint8_t base; // NO_REGISTER for a constant
    bool is_stored;
    int8_t addend;
} Operand;

static uint64_t read_fixed(Bytes *bytes, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++, bytes->at++)
        if (bytes->at < bytes->end)
            value |= (uint64_t)(*(const uint8_t *)bytes->at) << 8 * i;
    return value;
}

// A signed number is returned in two's complement.
static uint64_t read_leb128(Bytes *bytes, bool is_signed)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;
    do {
        byte = read_fixed(bytes, 1);
        value |= (byte & 0x7f) << shift % 64;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? value | ~UINT64_C(0) << shift : value;
}

static uint64_t read_unsigned(Bytes *bytes)
{
    return read_leb128(bytes, false);
}

static Bytes read_block(Bytes *bytes, uint64_t length)
{
    bool fits = bytes->at <= bytes->end && length <= bytes->end - bytes->at;
    Bytes block = {bytes->at, fits ? bytes->at + length : bytes->at};
    bytes->at = fits ? block.end : bytes->end + 1;
    return block;
}

static Bytes read_counted_block(Bytes *bytes)
{
    return read_block(bytes, read_unsigned(bytes));
}

static unsigned encoded_size(uint8_t encoding)
{
    return (encoding & 7) == DW_EH_PE_udata4 ? 4 : 8;
}

static bool combine(Operand *left, Operand right, uint8_t operation)
{
    if (right.base != NO_REGISTER || right.is_stored)
        return false;
    if (operation == DW_OP_plus && left->is_stored) {
        int64_t sum = (int64_t)left->addend + (int32_t)right.offset;
        left->addend = (int8_t)sum;
        return left->addend == sum;
    }
    if (operation == DW_OP_plus)
        left->offset += right.offset;
    else if (operation == DW_OP_and)
        left->offset &= right.offset;
    else if (operation == DW_OP_ge)
        left->offset = left->offset >= right.offset;
    else if (operation == DW_OP_shl)
        left->offset <<= right.offset % 32;
    else
        return false;
    return operation == DW_OP_plus || left->base == NO_REGISTER;
}

// Covers what compilers write for a realigned stack, linkers for the PLT, and OpenSSL by hand. The
// PLT's expression depends on the low bits of the program counter, which is a constant here.
static Operand read_expression(Machine *machine)
{
    Bytes bytes = read_counted_block(&machine->bytes);
    Operand stack[MOST_OPERANDS];
    unsigned depth = 0;
    bool is_known = true;
    while (is_known && bytes.at < bytes.end && depth < MOST_OPERANDS) {
        uint8_t operation = read_fixed(&bytes, 1);
        Operand next = {.base = NO_REGISTER};
        if (operation >= DW_OP_lit0 && operation <= DW_OP_lit31) {
            next.offset = operation - DW_OP_lit0;
            stack[depth++] = next;
        } else if (operation >= DW_OP_breg0 && operation <= DW_OP_breg31) {
            next.offset = read_leb128(&bytes, true);
            if (operation - DW_OP_breg0 == REGISTER_RETURN)
                next.offset += machine->pc;
            else
                next.base = operation - DW_OP_breg0;
            stack[depth++] = next;
        } else if (depth && operation == DW_OP_deref) {
            is_known = !stack[depth - 1].is_stored;
            stack[depth - 1].is_stored = true;
        } else if (depth && operation == DW_OP_plus_uconst) {
            next.offset = read_unsigned(&bytes);
            is_known = combine(&stack[depth - 1], next, DW_OP_plus);
        } else {
            is_known = depth >= 2 && combine(&stack[depth - 2], stack[depth - 1], operation);
            depth--;
        }
    }
    return is_known && depth == 1 ? stack[0] : (Operand){.base = NO_REGISTER};
}

static SavedRegister saved_register(const Machine *machine, uint64_t number)
{
    if (number == machine->return_column)
        return SAVED_RETURN;
    return number == REGISTER_FP ? SAVED_FP : number == REGISTER_BASE ? SAVED_BASE : SAVED_COUNT;
}

static void set_place(Machine *machine, uint64_t number, SavedPlace place, uint64_t offset)
{
    SavedRegister saved = saved_register(machine, number);
    if (saved != SAVED_COUNT) {
        machine->rules.places[saved] = place;
        machine->rules.offsets[saved] = (int32_t)offset;
    }
}

static void read_saved_offset(Machine *machine, uint64_t number, bool is_signed)
{
    uint64_t offset = read_leb128(&machine->bytes, is_signed) * machine->data_factor;
    set_place(machine, number, PLACE_FROM_CFA, offset);
}

static void restore_place(Machine *machine, uint64_t number)
{
    SavedRegister saved = saved_register(machine, number);
    if (saved != SAVED_COUNT)
        set_place(machine, number, machine->initial.places[saved], machine->initial.offsets[saved]);
}

static void set_cfa(UnwindRules *rules, Operand cfa)
{
    rules->cfa_register = cfa.base;
    rules->cfa_offset = (int32_t)cfa.offset;
    rules->cfa_is_stored = cfa.is_stored;
    rules->cfa_addend = cfa.addend;
}

static void read_cfa_register(Machine *machine)
{
    uint8_t number = read_unsigned(&machine->bytes);
    set_cfa(&machine->rules, (Operand){.base = number, .offset = machine->rules.cfa_offset});
}

// The instructions whose first operand is a register that the function saves.
static bool run_for_register(Machine *machine, uint8_t operation)
{
    uint64_t number = read_unsigned(&machine->bytes);
    Operand address;
    switch (operation) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        read_saved_offset(machine, number, operation == DW_CFA_offset_extended_sf);
        return true;
    case DW_CFA_restore_extended:
        restore_place(machine, number);
        return true;
    case DW_CFA_same_value:
        set_place(machine, number, PLACE_UNCHANGED, 0);
        return true;
    case DW_CFA_undefined:
        set_place(machine, number, PLACE_NOWHERE, 0);
        return true;
    case DW_CFA_register:
        set_place(machine, number, PLACE_REGISTER, read_unsigned(&machine->bytes));
        return true;
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        set_place(machine, number, PLACE_UNKNOWN, read_unsigned(&machine->bytes));
        return true;
    case DW_CFA_expression:
    case DW_CFA_val_expression:
        address = read_expression(machine);
        if (operation == DW_CFA_expression && address.base == REGISTER_FP && !address.is_stored)
            set_place(machine, number, PLACE_FROM_FP, address.offset);
        else
            set_place(machine, number, PLACE_UNKNOWN, 0);
        return true;
    default:
        return false;
    }
}

static bool run_extended(Machine *machine, uint8_t operation)
{
    UnwindRules *rules = &machine->rules;
    Bytes *bytes = &machine->bytes;
    switch (operation) {
    case DW_CFA_nop:
    case DW_CFA_GNU_window_save: // on aarch64: the return address is signed from here on
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        machine->location +=
            read_fixed(bytes, 1U << (operation - DW_CFA_advance_loc1)) * machine->code_factor;
        return true;
    case DW_CFA_remember_state:
        if (machine->remembered_count == MOST_REMEMBERED)
            return false;
        machine->remembered[machine->remembered_count++] = *rules;
        return true;
    case DW_CFA_restore_state:
        if (!machine->remembered_count)
            return false;
        *rules = machine->remembered[--machine->remembered_count];
        return true;
    case DW_CFA_def_cfa_register:
        read_cfa_register(machine);
        return true;
    case DW_CFA_def_cfa:
        read_cfa_register(machine);
        __attribute__((fallthrough));
    case DW_CFA_def_cfa_offset:
        rules->cfa_offset = (int32_t)read_unsigned(bytes);
        return true;
    case DW_CFA_def_cfa_sf:
        read_cfa_register(machine);
        __attribute__((fallthrough));
    case DW_CFA_def_cfa_offset_sf:
        rules->cfa_offset = (int32_t)(read_leb128(bytes, true) * machine->data_factor);
        return true;
    case DW_CFA_def_cfa_expression:
        set_cfa(rules, read_expression(machine));
        return true;
    case DW_CFA_GNU_args_size:
        read_unsigned(bytes);
        return true;
    default:
        return run_for_register(machine, operation);
    }
}

// Runs instructions until they describe `pc`.
static bool run(Machine *machine, Bytes instructions)
{
    machine->bytes = instructions;
    while (machine->bytes.at < machine->bytes.end && machine->location <= machine->pc) {
        uint8_t operation = read_fixed(&machine->bytes, 1), operand = operation & 0x3f;
        if ((operation & 0xc0) == DW_CFA_advance_loc)
            machine->location += operand * machine->code_factor;
        else if ((operation & 0xc0) == DW_CFA_offset)
            read_saved_offset(machine, operand, false);
        else if ((operation & 0xc0) == DW_CFA_restore)
            restore_place(machine, operand);
        else if (!run_extended(machine, operation))
            return false;
    }
    return machine->bytes.at <= machine->bytes.end;
}

// What follows the length of a CIE or FDE.
static Bytes open_entry(const LoadedFile *file, uintptr_t entry)
{
    Bytes rest = {entry, loaded_file_segment(file, entry, 0).end};
    return read_block(&rest, read_fixed(&rest, 4));
}

// Leaves `entry` at the CIE's instructions.
static bool read_common_entry(Machine *machine, Bytes *entry)
{
    read_fixed(entry, 5); // its mark and version
    Bytes letters = *entry;
    while (read_fixed(entry, 1))
        ;
    machine->code_factor = read_unsigned(entry);
    machine->data_factor = read_leb128(entry, true);
    machine->return_column = read_unsigned(entry);
    uint64_t letter = read_fixed(&letters, 1);
    machine->has_augmentation_data = letter == 'z';
    if (machine->has_augmentation_data) {
        Bytes data = read_counted_block(entry);
        while ((letter = read_fixed(&letters, 1))) {
            if (letter == 'R')
                machine->address_encoding = read_fixed(&data, 1);
            else if (letter == 'P')
                read_fixed(&data, encoded_size(read_fixed(&data, 1)));
            else if (letter == 'L')
                read_fixed(&data, 1);
        }
    }
    return !letter && entry->at <= entry->end;
}

// The last FDE of the sorted table that starts at or before `pc`, or 0.
static uintptr_t search(const LoadedFile *file, uintptr_t pc, uintptr_t *function)
{
    uintptr_t table = loaded_file_unwind_table(file);
    AddressRange segment = loaded_file_segment(file, table, 0);
    const uint8_t *header = (const uint8_t *)table;
    if (!range_holds(segment, table, TABLE_HEADER_SIZE) || header[0] != 1 ||
        encoded_size(header[1]) != 4 || header[2] != DW_EH_PE_udata4 ||
        header[3] != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return 0;
    const UnalignedInt32 *pairs = (const UnalignedInt32 *)(table + TABLE_HEADER_SIZE);
    intptr_t wanted = (intptr_t)(pc - table);
    size_t low = 0, high = (uint32_t)pairs[-1];
    if (!range_holds(segment, table, TABLE_HEADER_SIZE + high * 2 * sizeof *pairs))
        return 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pairs[2 * middle] <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return 0;
    *function = table + pairs[2 * low - 2];
    return table + pairs[2 * low - 1];
}

AddressRange unwind_rules_find(const LoadedFile *file, uintptr_t pc, UnwindRules *rules)
{
    Machine machine = {.pc = pc, .rules.cfa_register = NO_REGISTER};
    if (rules)
        *rules = machine.rules;
    uintptr_t function = 0, found = search(file, pc, &function);
    if (!found)
        return (AddressRange){0, 0};
    Bytes entry = open_entry(file, found);
    Bytes common = open_entry(file, found + 4 - read_fixed(&entry, 4));
    if (!read_common_entry(&machine, &common))
        return (AddressRange){0, 0};
    read_fixed(&entry, encoded_size(machine.address_encoding));
    uint64_t length = read_fixed(&entry, encoded_size(machine.address_encoding));
    if (pc - function >= length)
        return (AddressRange){0, 0};
    if (machine.has_augmentation_data)
        read_counted_block(&entry);
    machine.location = function;
    if (rules && run(&machine, common)) {
        machine.initial = machine.rules;
        if (run(&machine, entry))
            *rules = machine.rules;
    }
    return (AddressRange){function, function + length};
}
