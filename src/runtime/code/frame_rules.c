// The formats are in the Linux Standard Base ("Exception Frames") and DWARF 5, section 6.4.
#include "runtime/code/frame_rules.h"

#include "runtime/base/unaligned.h"

#include <dwarf.h>
#include <stddef.h>

enum { MOST_REMEMBERED = 4, NO_REGISTER = 255 };

// The state while a function's instructions are run up to the address asked for.
typedef struct {
    const uint8_t *at, *end;
    uint64_t code_factor;
    int64_t data_factor;
    uint8_t address_encoding;
    uint64_t advanced;
    FrameRules rules, remembered[MOST_REMEMBERED];
    unsigned remembered_count;
} Machine;

static uint64_t read_fixed(Machine *machine, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)*machine->at++ << 8 * i;
    return value;
}

static uint64_t read_leb128(Machine *machine, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *machine->at++;
        value |= (uint64_t)(byte & 0x7f) << shift % 64;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? value | ~UINT64_C(0) << shift : value;
}

static uint64_t read_unsigned(Machine *machine)
{
    return read_leb128(machine, false);
}

static int64_t read_signed(Machine *machine)
{
    return (int64_t)read_leb128(machine, true);
}

static unsigned encoded_size(uint8_t encoding)
{
    return (encoding & 7) == DW_EH_PE_udata4 ? 4 : 8;
}

static void set_saved(Machine *machine, uint64_t number, int64_t factored_offset)
{
    if (number == DWARF_RBP) {
        machine->rules.fp_rule = FP_SAVED_FROM_CFA;
        machine->rules.fp_offset = factored_offset * machine->data_factor;
    }
}

static void set_unchanged(Machine *machine, uint64_t number)
{
    if (number == DWARF_RBP)
        machine->rules.fp_rule = FP_UNCHANGED;
}

static void set_cfa_register(Machine *machine)
{
    machine->rules.cfa_register = read_unsigned(machine);
    machine->rules.cfa_is_stored = false;
}

// Compilers use expressions only where they realign the stack: %rbp plus an offset.
static bool read_fp_expression(Machine *machine, int *offset)
{
    uint64_t length = read_unsigned(machine);
    const uint8_t *end = machine->at + length;
    bool is_known = *machine->at++ == DW_OP_breg6;
    *offset = is_known ? read_signed(machine) : 0;
    machine->at = end;
    return is_known;
}

static bool run_extended(Machine *machine, uint8_t operation)
{
    FrameRules *rules = &machine->rules;
    uint64_t number;
    int offset;
    switch (operation) {
    case DW_CFA_nop:
        return true;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        number = read_fixed(machine, 1U << (operation - DW_CFA_advance_loc1));
        machine->advanced += number * machine->code_factor;
        return true;
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        number = read_unsigned(machine);
        set_saved(machine, number, read_leb128(machine, operation == DW_CFA_offset_extended_sf));
        return true;
    case DW_CFA_restore_extended:
    case DW_CFA_same_value:
    case DW_CFA_undefined:
        set_unchanged(machine, read_unsigned(machine));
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
    case DW_CFA_def_cfa:
        set_cfa_register(machine);
        rules->cfa_offset = read_unsigned(machine);
        return true;
    case DW_CFA_def_cfa_register:
        set_cfa_register(machine);
        return true;
    case DW_CFA_def_cfa_offset:
        rules->cfa_offset = read_unsigned(machine);
        return true;
    case DW_CFA_def_cfa_expression:
        rules->cfa_register =
            read_fp_expression(machine, &rules->cfa_offset) ? DWARF_RBP : NO_REGISTER;
        rules->cfa_is_stored = true;
        return true;
    case DW_CFA_expression:
        number = read_unsigned(machine);
        if (read_fp_expression(machine, &offset) && number == DWARF_RBP) {
            rules->fp_rule = FP_SAVED_FROM_FP;
            rules->fp_offset = offset;
        }
        return true;
    case DW_CFA_GNU_args_size:
        read_unsigned(machine);
        return true;
    default:
        return false;
    }
}

// Runs instructions until they describe the place `distance` bytes into the function.
static bool run(Machine *machine, uint64_t distance)
{
    while (machine->at < machine->end && machine->advanced <= distance) {
        uint8_t operation = *machine->at++, operand = operation & 0x3f;
        if ((operation & 0xc0) == DW_CFA_advance_loc)
            machine->advanced += operand * machine->code_factor;
        else if ((operation & 0xc0) == DW_CFA_offset)
            set_saved(machine, operand, read_unsigned(machine));
        else if ((operation & 0xc0) == DW_CFA_restore)
            set_unchanged(machine, operand);
        else if (!run_extended(machine, operation))
            return false;
    }
    return true;
}

static void open_entry(Machine *machine, const uint8_t *entry)
{
    machine->end = entry + 4 + *(const UnalignedInt32 *)entry;
    machine->at = entry + 8;
}

static bool run_common_entry(Machine *machine, const uint8_t *entry)
{
    open_entry(machine, entry);
    const uint8_t *letter = ++machine->at;
    while (*machine->at++)
        ;
    machine->code_factor = read_unsigned(machine);
    machine->data_factor = read_signed(machine);
    read_unsigned(machine); // the return address's column
    if (*letter++ != 'z')
        return false;
    read_unsigned(machine); // the length of what follows
    for (; *letter; letter++) {
        // Any other letter, such as S for a signal's frame, changes the rules.
        if (*letter != 'R' && *letter != 'P' && *letter != 'L')
            return false;
        uint8_t encoding = *machine->at++;
        if (*letter == 'R')
            machine->address_encoding = encoding;
        else if (*letter == 'P')
            machine->at += encoded_size(encoding);
    }
    return run(machine, 0);
}

// The last entry of the sorted table that starts at or before `pc`.
static const uint8_t *search(const uint8_t *table, uintptr_t pc, uintptr_t *function)
{
    if (table[0] != 1 || encoded_size(table[1]) != 4 || table[2] != DW_EH_PE_udata4 ||
        table[3] != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
        return NULL;
    const UnalignedInt32 *pairs = (const UnalignedInt32 *)(table + 12);
    intptr_t wanted = pc - (uintptr_t)table;
    size_t low = 0, high = (uint32_t)pairs[-1];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pairs[2 * middle] <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return NULL;
    *function = (uintptr_t)table + pairs[2 * low - 2];
    return table + pairs[2 * low - 1];
}

bool frame_rules_find(const uint8_t *table, uintptr_t pc, uintptr_t *function, FrameRules *rules)
{
    const uint8_t *entry = search(table, pc, function);
    Machine machine = {.rules.cfa_register = NO_REGISTER};
    if (!entry || !run_common_entry(&machine, entry + 4 - *(const UnalignedInt32 *)(entry + 4)))
        return false;
    open_entry(&machine, entry);
    unsigned size = encoded_size(machine.address_encoding);
    machine.at += size;
    if (pc - *function >= read_fixed(&machine, size))
        return false;
    uint64_t extra = read_unsigned(&machine);
    machine.at += extra;
    bool is_understood = run(&machine, pc - *function);
    *rules = machine.rules;
    return is_understood;
}
