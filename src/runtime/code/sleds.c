#include "runtime/code/sleds.h"

#include "runtime/base/files.h"
#include "runtime/base/messages.h"
#include "runtime/code/rooms.h"

#include <link.h>

// An entry of the section xray_instr_map, in version 2. Both addresses are relative to themselves.
typedef struct {
    int64_t sled, function;
    uint8_t kind, is_always, version, padding[13];
} Sled;

enum { SLED_EXIT = 1, SLED_TAIL = 2, SLED_SIZE = 11, RET = 0xc3, JMP_REL8 = 0xeb };

typedef struct {
    int fd;
    ElfW(Ehdr) header;
} ElfFile;

static bool read_section(const ElfFile *file, size_t index, ElfW(Shdr) * section)
{
    off_t offset = file->header.e_shoff + index * sizeof *section;
    return file_read_at(file->fd, section, sizeof *section, offset) == sizeof *section;
}

static bool has_name(const ElfFile *file, const ElfW(Shdr) * section)
{
    static const char wanted[] = "xray_instr_map";
    char name[sizeof wanted] = "";
    ElfW(Shdr) names;
    if (read_section(file, file->header.e_shstrndx, &names))
        file_read_at(file->fd, name, sizeof name, names.sh_offset + section->sh_name);
    return !__builtin_memcmp(name, wanted, sizeof wanted);
}

// From the file's section headers: a reference to __start_xray_instr_map would keep every function
// from the linker's garbage collection, and so break links that count on it.
static bool find_map(const Module *module, ElfW(Shdr) * section)
{
    ElfFile file = {.fd =
                        file_open(module->is_program ? "/proc/self/exe" : module->path, O_RDONLY)};
    if (file.fd < 0)
        return false;
    file_read_at(file.fd, &file.header, sizeof file.header, 0);
    bool is_found = false;
    for (size_t i = 1; !is_found && i < file.header.e_shnum && read_section(&file, i, section); i++)
        is_found = section->sh_type == SHT_PROGBITS && section->sh_size % sizeof(Sled) == 0 &&
                   (section->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC &&
                   has_name(&file, section);
    file_close(file.fd);
    return is_found && section->sh_addr + section->sh_size <= module->end - module->bias;
}

static uint8_t *resolve(const int64_t *relative)
{
    return (uint8_t *)relative + *relative;
}

static void write_call(uint8_t *code, const uint8_t *hook)
{
    code[0] = CALL_REL32;
    *(UnalignedInt32 *)(code + 1) = hook - (code + CALL_SIZE);
}

static bool is_conditional_jump(const uint8_t *code)
{
    return code[0] >> 4 == 7 || (code[0] == 0x0f && code[1] >> 4 == 8);
}

static void fill(const Module *module, const Sled *sled)
{
    uint8_t *code = resolve(&sled->sled), *entry = skip_endbr64(resolve(&sled->function));
    if (call_target(entry + ROOM_SIZE) == module->entry_hook)
        room_write(entry, module->entry_hook);
    // The program may use XRay itself.
    if (!room_is_at(entry))
        return;
    if (sled->kind == SLED_EXIT && code[0] == RET) {
        write_call(code, module->exit_hook);
        code[CALL_SIZE] = RET;
    } else if (sled->kind == SLED_TAIL && code[0] == JMP_REL8 &&
               !is_conditional_jump(code + SLED_SIZE)) {
        // The call must return to the jump itself, which tells where the tail call goes.
        __builtin_memcpy(code, (const uint8_t[]){0x66, 0x0f, 0x1f, 0x44, 0, 0}, 6);
        write_call(code + 6, module->exit_hook);
    }
}

// A linker leaves entries for the functions that it has discarded, and those lead nowhere.
static bool is_usable(const Module *module, const Sled *sled)
{
    uintptr_t first = (uintptr_t)resolve(&sled->function), last = (uintptr_t)resolve(&sled->sled);
    return sled->version == 2 && module->code_begin <= first && first + ROOM_SIZE <= last &&
           last + SLED_SIZE <= module->code_end;
}

void sleds_fill(Module *module)
{
    ElfW(Shdr) map;
    CodeWindow window;
    if (!module->entry_hook || !find_map(module, &map))
        return;
    if (!code_window_open(&window, (const uint8_t *)module->code_begin,
                          module->code_end - module->code_begin)) {
        notice_raise(NOTICE_CODE_PROTECTED);
        return;
    }
    const Sled *sleds = (const Sled *)(module->bias + map.sh_addr);
    for (size_t i = 0; i < map.sh_size / sizeof *sleds; i++) {
        if (is_usable(module, &sleds[i]))
            fill(module, &sleds[i]);
    }
    code_window_close(&window);
}
